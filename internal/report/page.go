package report

import (
	"io"

	"midwatch/internal/event"
)

// WritePage writes report.html for a run whose files are in dir.
func WritePage(io.Writer, event.Run, string) error { return nil }
