package cli

import (
	"errors"
	"io"
	"slices"
	"sync/atomic"

	"midwatch/internal/report"
)

// A jsonOutput is standard output under --json, which gets a document however the command ends.
type jsonOutput struct {
	w       io.Writer
	written atomic.Bool
}

// asksForJSON looks at the bare arguments, since a mistake among them stops the flags from being parsed.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json") || slices.Contains(args, "--json=true")
}

func (o *jsonOutput) Write(p []byte) (int, error) {
	o.written.Store(true)
	return o.w.Write(p)
}

// fail prints an error in the form of a suite's mistakes, unless the command has printed its own document.
func (o *jsonOutput) fail(err error) {
	if o.written.Load() {
		return
	}
	message := err.Error()
	if _, said := errors.AsType[status](err); said {
		message = "it ended with no result; standard error says why"
	}
	_ = report.WriteJSON(o.w, refusalJSON([]problemJSON{{Message: message}})) // the error is on standard error too
}
