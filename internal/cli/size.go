package cli

import (
	"errors"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
)

// A byteSize is a flag such as 500MB, as it was typed.
type byteSize struct {
	text  string
	bytes int64
}

func (b *byteSize) String() string { return b.text }
func (*byteSize) Type() string     { return "size" }

func (b *byteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	// A bare number would be bytes, which nobody means.
	if err != nil || n == 0 || n > math.MaxInt64 || strings.Trim(text, "0123456789., ") == "" {
		return errors.New("it is not a size above zero, such as 500MB or 2GB")
	}
	*b = byteSize{text, int64(n)}
	return nil
}
