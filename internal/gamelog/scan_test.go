package gamelog_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
)

func TestASavedLogReadsTheSameWithAnyLineEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r", "\r\r\n"} {
		for _, cut := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.DataErrReader} {
			text := strings.ReplaceAll("a|b|||c|", "|", end)
			var scanned, replayed string
			if err := gamelog.Scan(t.Context(), cut(strings.NewReader(text)), func(line string) { scanned += line + "|" }); err != nil || scanned != "a|b|||c|" {
				t.Errorf("%q was scanned as %q: %v", text, scanned, err)
			}
			replay := gamelog.Replay{Mask: strings.Clone, Line: func(n int, l event.Line) { replayed += fmt.Sprint(n, l.Text) }}
			if err := replay.Read(t.Context(), "log", cut(strings.NewReader(text))); err != nil || replayed != "1a2b5c" {
				t.Errorf("%q was replayed as %q: %v", text, replayed, err)
			}
		}
	}
}
