package gamelog

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"midwatch/internal/event"
)

// tick is a Listener that signals lines and keeps nothing.
type tick chan struct{}

func (t tick) Line(event.Line) {
	select {
	case t <- struct{}{}:
	default:
	}
}
func (tick) Gap(_, _ string)        {}
func (tick) Unreadable(_, _ string) {}

func unmasked(s string) string { return s }

func BenchmarkLines(b *testing.B) {
	const line = "[21.00.00:123][ 42]LogNet: Display: moved the actor Hero_12 to 1024.5, 768.25"
	rules := Rules{
		RPC:    regexp.MustCompile(`<- (?P<name>\w+)`),
		State:  regexp.MustCompile(`state \w+ -> (?P<name>\w+)`),
		Fatal:  []*regexp.Regexp{regexp.MustCompile(`Out of sync`)},
		Ignore: []*regexp.Regexp{regexp.MustCompile(`^heartbeat`)},
	}
	for _, c := range []struct {
		name, line string
		rules      Rules
	}{{"plain", line, Rules{}}, {"coloured", "\x1b[32m" + line + "\x1b[0m", Rules{}}, {"patterns", line, rules}, {"unreal", line, Rules{Format: "unreal"}}} {
		b.Run(c.name, func(b *testing.B) {
			m := newMemory()
			feed := Follow(c.rules, unmasked, tick(nil), m)
			defer feed.Close()
			text := strings.Repeat(c.line+"\r\n", 1000)
			for b.Loop() {
				m.write(text)
				check(b, feed.Sync(b.Context()))
			}
			b.ReportMetric(float64(1000*b.N)/b.Elapsed().Seconds(), "lines/s")
		})
	}
}

func BenchmarkMark(b *testing.B) {
	for _, c := range []struct {
		name, pattern string
		files         int
	}{{"path", "0.log", 1}, {"glob of 5", "*.log", 5}, {"glob of 100", "*.log", 100}} {
		b.Run(c.name, func(b *testing.B) {
			d := newFolder(b)
			for i := range c.files {
				d.write(fmt.Sprint(i, ".log"), "old\n")
			}
			feed := d.watch(c.pattern)
			for b.Loop() {
				feed.input()
			}
		})
	}
}

// BenchmarkLatency shows the worst case: each line is written just after a poll.
func BenchmarkLatency(b *testing.B) {
	d := newFolder(b)
	log := Files(d.path("game.log"))
	defer log.Close()
	arrived := make(tick, 1)
	feed := Follow(Rules{}, unmasked, arrived, log)
	defer feed.Close()
	for b.Loop() {
		d.add("game.log", "line\n")
		<-arrived
	}
}
