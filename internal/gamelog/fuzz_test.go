package gamelog

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"

	"midwatch/internal/event"
)

// FuzzLines holds that a log gives the same lines however it arrives, and that they are safe to print.
func FuzzLines(f *testing.F) {
	for i, seed := range []string{
		"\xef\xbb\xbf<- Buy\r\n\x1b[31m勇者\x1b[0m\n\n\x1b]0;title\a10%\r20%\xe5\x8b",
		"2027-01-04T21:00:00.000Z|0x1|Crash!!!\nsignal 11 (SIGSEGV), code 1\n",
		"[2027.01.04-21.00.00:123][  0]LogWindows: Error: Assertion failed: a [File:b]\n",
		"ERROR: handle_crash: Program crashed\n\x00\x00a\u202eb",
		"\xff\xfe<\x00-\x00 \x00a\x00\r\x00\n\x00=\xd8\x00\xde\n\x00=\xd8",
		"Error: no\nstack traceback:\n\tmain.lua:1: in function 'a'\n",
		"\xfe\xff\x00a\xd8=\x00\n\xdc\x00\x00",
	} {
		f.Add([]byte(seed), uint8(i))
	}
	rpc := regexp.MustCompile(`<- (?P<name>\w+)`)
	f.Fuzz(func(t *testing.T, log []byte, format uint8) {
		read := func(arrive func(io.Reader) io.Reader) (lines []string) {
			note := func(text string) {
				if strings.ToValidUTF8(text, "") != text || strings.ContainsFunc(text, func(r rune) bool { return r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
					t.Errorf("not safe to print: %q", text)
				}
				lines = append(lines, text)
			}
			replay := Replay{
				Rules: Rules{Format: engines[int(format)%len(engines)].format, RPC: rpc}, Mask: strings.Clone, Gap: note,
				Line: func(number int, l event.Line) { note(fmt.Sprint(number, l.Fatal, l.RPC, l.Text)) },
			}
			if err := errors.Join(replay.Read(t.Context(), "log", arrive(bytes.NewReader(log))), Scan(t.Context(), arrive(bytes.NewReader(log)), note)); err != nil {
				t.Fatal(err)
			}
			return lines
		}
		if whole, split := read(iotest.DataErrReader), read(iotest.OneByteReader); !slices.Equal(whole, split) {
			t.Errorf("whole, it gives %q, and a byte at a time %q", whole, split)
		}
	})
}
