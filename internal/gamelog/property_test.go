package gamelog

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/event"
)

// A model plays a game that writes, rotates and restarts at random, and knows
// which lines it wrote after which mark.
type model struct {
	folder
	feed *bench
	rng  *rand.Rand

	mark    event.Mark
	written map[string]event.Mark // each new line but the banners, all different
	banners int
	text    string // what game.log holds
	rest    string // of a half-written line
	looked  bool   // game.log has been read since its banner was written
	serial  int
	story   []string
}

func (m *model) append(text string) {
	m.add("game.log", text)
	m.text += text
}

func (m *model) line() {
	m.serial++
	line := fmt.Sprintf("line %d%s", m.serial, strings.Repeat(".", m.rng.IntN(3)*m.rng.IntN(tailSize)))
	m.written[line] = m.mark
	m.endLine()
	cut := min(1+m.rng.IntN(2*len(line)), len(line)+1)
	m.append((line + "\n")[:cut])
	m.rest = (line + "\n")[cut:]
}

func (m *model) endLine() {
	m.append(m.rest)
	m.rest = ""
}

func (m *model) sync() {
	check(m.t, m.feed.Sync(m.t.Context()))
	m.looked = true
}

func (m *model) input() {
	m.feed.input()
	m.mark++
	m.looked = true
}

// rotate begins a new game.log in one of the ways that engines do.
func (m *model) rotate() {
	m.endLine()
	if !m.looked {
		m.sync() // no reader can know of a log that came and went between two reads
	}
	m.serial++
	backup := fmt.Sprintf("game-%d.log", m.serial)
	way := m.rng.IntN(4)
	m.story = append(m.story, []string{"truncate", "rename", "delete", "copy"}[way])
	switch way {
	case 1:
		m.rename("game.log", backup)
	case 2:
		check(m.t, os.Remove(m.path("game.log")))
	case 3:
		half := m.rng.IntN(len(m.text) + 1)
		m.add(backup, m.text[:half])
		m.maybeSync()
		m.add(backup, m.text[half:])
	}
	m.maybeSync()
	m.write("game.log", "")
	m.maybeSync()
	m.text, m.looked = "", false
	m.banners++
	m.append("banner\n")
}

func (m *model) maybeSync() {
	if m.rng.IntN(2) == 0 {
		m.sync()
	}
}

func (m *model) relaunch() {
	m.endLine()
	m.feed.launch()
	m.mark++
	m.looked = true
	m.rotate()
}

func TestEachNewLineComesOnceOrAGapIsReported(t *testing.T) {
	needTripwire(t)
	for seed := range uint64(240) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			// Where logs rotate only at launch, nothing may be lost at all.
			pattern, tidy, live := []string{"game.log", "game*.log"}[seed&1], seed&2 == 0, seed&4 == 0
			m := &model{folder: newFolder(t), rng: rand.New(rand.NewPCG(seed, 0)), written: map[string]event.Mark{}, looked: true}
			m.append("banner\nold 1\nold 2\n")
			m.write("game-0.log", "banner\nold 0\n")
			log := Files(m.path(pattern))
			t.Cleanup(log.Close)
			if live {
				m.feed = watch(t, Rules{}, eager{log})
			} else {
				m.feed = watchOnDemand(t, log)
			}
			for range 30 {
				name, step := "line", m.line
				switch n := m.rng.IntN(12); {
				case n < 2:
					name, step = "sync", m.sync
				case n < 4:
					name, step = "input", m.input
				case n < 5:
					name, step = "relaunch", m.relaunch
				case n < 7 && !tidy:
					name, step = "rotate", m.rotate
				}
				m.story = append(m.story, name)
				step()
			}
			m.endLine()
			m.sync()
			m.feed.Close()
			for _, f := range log.files {
				if f.doubt != nil {
					f.doubt.since = f.doubt.since.Add(-copyGrace)
				}
			}
			m.sync()
			m.judge(tidy)
		})
	}
}

func (m *model) judge(tidy bool) {
	gap := slices.Contains(m.feed.events, "gap")
	fail := func(format string, args ...any) {
		m.t.Errorf("%s\nafter %v\nheard %.20q\nlast reason: %s", fmt.Sprintf(format, args...), m.story, m.feed.events, m.feed.why)
	}
	for _, line := range m.feed.lines {
		mark, isNew := m.written[line.Text]
		switch {
		case line.Text == "banner":
			m.banners--
		case isNew && line.Mark != mark:
			fail("%.20q has mark %d, want %d", line.Text, line.Mark, mark)
		case isNew:
			delete(m.written, line.Text)
		case !gap || !strings.HasSuffix(line.Text, cutMark):
			fail("%.20q is old, repeated or made up", line.Text)
		}
	}
	if m.banners < 0 {
		fail("an old banner was delivered")
	}
	if lost := len(m.written) + m.banners; lost > 0 && (tidy || !gap) {
		fail("%d lines were lost", lost)
	}
}
