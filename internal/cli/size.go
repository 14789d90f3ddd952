package cli

import (
	"errors"

	"midwatch/internal/suite"
)

// A byteSize is a flag such as 500MB, as it was typed.
type byteSize struct {
	text  string
	bytes int64
}

func (b *byteSize) String() string { return b.text }
func (*byteSize) Type() string     { return "size" }

func (b *byteSize) Set(text string) error {
	n, ok := suite.ParseBytes(text)
	if !ok {
		return errors.New("it is not a size above zero, such as 500MB or 2GB")
	}
	*b = byteSize{text, n}
	return nil
}

// defaultEvidence is the most that a run keeps of pictures and logs, unless told.
var defaultEvidence = byteSize{"2GB", 2e9}
