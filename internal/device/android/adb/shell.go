package adb

import (
	"context"
	"encoding/binary"
	"io"
	"regexp"
	"strings"
)

// A Script is a line for the phone's shell. Only constants and what [Command]
// returns belong in one.
type Script string

var plainWord = regexp.MustCompile(`^[\w./:,+@%-]+$`)

// Command makes a script of a program and its arguments, which arrive as they are.
func Command(words ...string) Script {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return Script(strings.Join(quoted, " "))
}

// The kinds of packet in version 2 of the shell protocol.
const (
	stdoutPacket     = 1
	stderrPacket     = 2
	exitPacket       = 3
	closeStdinPacket = 4
)

// Shell runs a script with no input, and returns its exit status. One that is
// cut short by the context may still run on the phone.
func (p Phone) Shell(ctx context.Context, script Script, stdout, stderr io.Writer) (status int, err error) {
	err = p.open(ctx, "shell,v2,raw:"+string(script), func(c conn) error {
		header := [5]byte{closeStdinPacket}
		_, _ = c.Write(header[:]) // a quick script has ended by now, and its output is still to be read
		for {
			_, err := io.ReadFull(c, header[:])
			if err != nil {
				return err
			}
			switch length := int64(binary.LittleEndian.Uint32(header[1:])); header[0] {
			case stdoutPacket:
				_, err = io.CopyN(stdout, c, length)
			case stderrPacket:
				_, err = io.CopyN(stderr, c, length)
			case exitPacket:
				_, err = io.ReadFull(c, header[:1])
				status = int(header[0])
				return err
			default:
				err = garbled(header[:])
			}
			if err != nil {
				return err
			}
		}
	})
	return status, err
}
