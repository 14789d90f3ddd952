package wire

import (
	"bufio"
	"encoding/json"
	"io"
)

// Lines splits what comes over a port into messages, for [Decode].
func Lines(r io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxMessage)
	return lines
}

// WriteLine sends a message over a port.
func WriteLine[M Request | Reply](w io.Writer, message M) error {
	return json.NewEncoder(w).Encode(message)
}
