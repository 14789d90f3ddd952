package gamelog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

func TestALineInTwoLogsCountsOnce(t *testing.T) {
	// Each write is a stream's letter and a line. A serial with + is an echo's.
	for name, c := range map[string]struct {
		writes []string
		want   string
	}{
		"a copy":                 {[]string{"a saved", "b saved"}, "1 1+"},
		"a repeat in one log":    {[]string{"a saved", "a saved"}, "1 2"},
		"either log first":       {[]string{"a saved", "b saved", "b saved", "a saved"}, "1 1+ 2 2+"},
		"a log that is behind":   {[]string{"a saved", "a saved", "b saved", "b saved", "b saved"}, "1 2 0+ 2+ 3"},
		"a stamp in one":         {[]string{"a saved", "b [21:00:00.123] saved"}, "1 1+"},
		"a tag before an RPC":    {[]string{"a <- Buy 1", "b INFO net <- Buy 1"}, "1 1+"},
		"a tag before a state":   {[]string{"a => Shop", "b INFO ui => Shop"}, "1 1+"},
		"different arguments":    {[]string{"a <- Buy 1", "b <- Buy 2"}, "1 2"},
		"another process's line": {[]string{"a saved", "launch", "b saved"}, "1 2"},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMemory()
			b := watch(t, Rules{RPC: regexp.MustCompile(`<- (?P<name>\w+)`), State: regexp.MustCompile(`=> (?P<name>\w+)`)}, m, newMemory())
			for _, write := range c.writes {
				if stream, text, ok := strings.Cut(write, " "); ok {
					m.send(device.Chunk{Stream: stream, Data: []byte(text + "\n")})
				} else {
					b.launch()
				}
			}
			check(t, b.Sync(t.Context()))
			var got []string
			for _, line := range b.lines {
				got = append(got, fmt.Sprint(line.Serial, map[bool]string{true: "+"}[line.Echo]))
			}
			if !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestEchoesAreRememberedLongButNotForever(t *testing.T) {
	var e echoes
	e.forget()
	echo := func(source string, n int) bool {
		line := event.Line{Source: source}
		e.number(&line, fmt.Sprint(n))
		return line.Echo
	}
	for n := range 3 * echoMemory {
		echo("a", n)
	}
	if remembered := len(e.young) + len(e.older); remembered > 2*echoMemory || !echo("b", 2*echoMemory) {
		t.Errorf("%d lines are remembered, or a recent one is not", remembered)
	}
}
