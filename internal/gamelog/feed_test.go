package gamelog

import (
	"context"
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

// encode returns text as UTF-16, without a byte order mark.
func encode(enc encoding, text string) string {
	var out []byte
	for _, u := range utf16.Encode([]rune(text)) {
		if enc == utf16LE {
			u = u<<8 | u>>8
		}
		out = append(out, byte(u>>8), byte(u))
	}
	return string(out)
}

func TestLinesAreTheSameHoweverTheBytesAreCut(t *testing.T) {
	long := strings.Repeat("x", 8<<10)
	for name, c := range map[string]struct {
		in   string
		want []string
	}{
		"line ends":   {"a\r\nb\rc\n\n \nheld", []string{"0 a", "0 b", "0 c"}},
		"BOM and NUL": {"\uFEFFa\n\x00\x00b\x00\n", []string{"0 a", "0 b"}},
		"colours":     {"\x1b[1;31mERROR\x1b[0m: 剑\x1b]0;title\a!\n", []string{"0 ERROR: 剑!"}},
		"controls":    {"a\a\b\x7f\u009b\tb\n", []string{"0 a\tb"}},
		"bad UTF-8":   {"\xffa\xe4\x1b[0mb\n", []string{"0 \uFFFDa\uFFFDb"}},
		"UTF-16LE":    {encode(utf16LE, "\uFEFFa😀\r\n\u0a0d上\n"), []string{"0 a😀", "0 \u0a0d上"}},
		"UTF-16BE":    {encode(utf16BE, "\uFEFFa😀\r\n\u0a0d上\n"), []string{"0 a😀", "0 \u0a0d上"}},
		"8 KB":        {long + "\n", []string{"0 " + long}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, size := range []int{1, 2, 3, len(c.in)} {
				m := newMemory()
				b := watch(t, Rules{}, m)
				for i := 0; i < len(c.in); i += size {
					m.write(c.in[i:min(i+size, len(c.in))])
				}
				b.want(c.want...)
			}
		})
	}
}

func TestALineCarriesTheMarkOfItsFirstByte(t *testing.T) {
	m := newMemory()
	b := watch(t, Rules{}, m)
	m.write("before\nhal")
	b.input()
	m.write("f\nafter\n\x1b[0m")
	b.input()
	m.write("coloured\ndying")
	b.launch()
	m.write("born\nlast")
	b.want("0 before", "0 half", "1 after", "2 coloured", "2 dying", "3 born")
	check(t, b.Flush(t.Context()))
	b.want("3 last")
}

func TestLinesArriveLiveAndClassified(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMemory()
		b := watch(t, Rules{
			RPC:    regexp.MustCompile(`<- (?P<name>\w+)|got (?P<name>\w+)`),
			State:  regexp.MustCompile(`(\w+) -> (?P<name>\w+)`),
			Fatal:  []*regexp.Regexp{regexp.MustCompile(`Crash`)},
			Ignore: []*regexp.Regexp{regexp.MustCompile(`^beat`)},
		}, m)
		m.write("got Login ")
		time.Sleep(time.Hour)
		m.write("hunter2\nLobby -> World\nbeat\nbeat Crash\n")
		synctest.Wait()
		now := time.Now()
		want := []event.Line{
			{Source: "output", At: now, Text: "got Login hunter2", Shown: "got Login ***", RPC: "Login"},
			{Source: "output", At: now, Text: "Lobby -> World", Shown: "Lobby -> World", State: "World"},
			{Source: "output", At: now, Text: "beat", Shown: "beat", Ignored: true},
			{Source: "output", At: now, Text: "beat Crash", Shown: "beat Crash", Fatal: true},
		}
		if diff := cmp.Diff(want, b.lines); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAnOverlongLineIsCutWithAGap(t *testing.T) {
	m := newMemory()
	b := watch(t, Rules{}, m)
	start := strings.Repeat("x", maxLine)
	m.write(start + "anchor")
	m.write(start + "anchor\nnext\n")
	b.want("gap", "0 "+start+"…", "0 next")
}

func TestTextDoesNotJoinAcrossAGapARestartOrStreams(t *testing.T) {
	m := newMemory()
	b := watch(t, Rules{}, m)
	m.write("a")
	m.send(device.Chunk{Stream: "other", Data: []byte("x\n")})
	m.send(device.Chunk{Gap: "overrun", Data: []byte("b\nc")})
	m.send(device.Chunk{Fresh: true, Data: []byte(encode(utf16LE, "\uFEFFd\n"))})
	b.want("0 x", "0 a…", "gap", "0 …b", "0 c", "0 d")
}

func TestABacklogDoesNotCountAsAfterAnInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newMemory()
		b := watch(t, Rules{}, m)
		m.fail(errors.New("link down"))
		m.write("early\n")
		b.input()
		b.want("unreadable")
		m.fail(nil)
		b.want("gap", "0 early", "readable")

		m.fail(fs.ErrNotExist)
		b.input()
		m.write("late\n")
		m.fail(nil)
		b.want("unreadable", "2 late", "readable")
	})
}

type stuck struct{ *memory }

func (stuck) Read(ctx context.Context, _ func(device.Chunk)) error {
	<-ctx.Done()
	return ctx.Err()
}

func TestAStuckSourceHoldsNobodyPastTheirDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := watch(t, Rules{}, stuck{newMemory()})
		synctest.Wait()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := b.Mark(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Mark returned %v", err)
		}
		time.Sleep(readLimit)
		if diff := cmp.Diff([]string{"unreadable"}, b.take()); diff != "" {
			t.Error(diff)
		}
	})
}
