package cli_test

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/outlook"
	"midwatch/internal/record"
	"midwatch/internal/suite"
	"midwatch/internal/testgame/puppet"
)

// A bulk is the size of a team's files and of its record.
type bulk struct {
	name                           string
	cases, cycles, devices, nights int
}

// A team is what testers have after some nights: a suite, its sheet, logs and a record.
type team struct {
	bulk
	*testing.B
	dir   string
	cases []event.Case
	parts []event.PartTime
	dice  *rand.Rand
}

func (t *team) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// word gives each number a word of its own, which no rule takes for a value.
func word(n int) string {
	return strings.Map(func(r rune) rune { return r - '0' + 'k' }, fmt.Sprintf("%04d", n))
}

func newTeam(b *testing.B, size bulk) *team {
	t := &team{bulk: size, B: b, dice: rand.New(rand.NewPCG(1, 2))}
	cases, sheet := new(strings.Builder), new(strings.Builder)
	cases.WriteString("cases:\n")
	sheet.WriteString("ID,Title,Steps\n")
	for i := range size.cases {
		c := event.Case{ID: fmt.Sprintf("seasonal-event-guild-market-%s-after-reconnecting-%d", word(i), i), Title: "The market keeps its offer of " + word(i)}
		t.cases = append(t.cases, c)
		fmt.Fprintf(cases, "  - id: %s\n    title: %s\n    steps:\n      - tap: buy\n      - expect: {log: 'sold %s \\d+'}\n      - snapshot: market\n", c.ID, c.Title, word(i))
		fmt.Fprintf(sheet, "%s,%s,\"Open the market, and buy\"\n", c.ID, c.Title)
	}
	self, err := os.Executable()
	t.must(err)
	t.dir = stage{game: "start: show buy\ntap buy: log sold " + word(0) + " 1", cases: cases.String(), limits: "find: 30s, launch: 1m"}.write(b)
	writeFile(b, t.dir, "suite.yaml", strings.Replace(readFile(b, t.dir, "suite.yaml"), "${MIDWATCH}", self, 1))
	writeFile(b, t.dir, "sheet.csv", sheet.String())
	s, err := suite.Load(t.dir, suite.Options{})
	t.must(err)
	for _, p := range outlook.Plan(s, "test", s.Cases) {
		t.parts = append(t.parts, event.PartTime{Key: p.Key, Verb: p.Verb, Took: 300 * time.Millisecond})
	}
	t.writeLog()
	t.writeScreen()
	t.writeLedger()
	t.recordNights()
	return t
}

// writeLog writes ten lines for each result of a night, one in ten of them 2 kB wide.
func (t *team) writeLog() {
	var log strings.Builder
	for n := range t.bulk.cases * t.cycles {
		name := word(n % t.bulk.cases)
		fmt.Fprintf(&log, "sold %s %d\nWARNING: the atlas %s lacks frame %d\n<- Sync {%s}\n", name, n, name, t.dice.IntN(999), strings.Repeat(`"slot": 1207, `, 140))
		for range 7 {
			fmt.Fprintf(&log, "[net] tick %d took %d ms\n", n, t.dice.IntN(40))
		}
	}
	writeFile(t, t.dir, "game.log", log.String())
}

func (t *team) writeScreen() {
	screen := image.NewRGBA(image.Rect(0, 0, 1920, 1080))
	for y := 0; y < 1080; y += 30 {
		for x := 0; x < 1920; x += 40 {
			shade := image.NewGray(image.Rect(0, 0, 1, 1))
			shade.Pix[0] = uint8(t.dice.IntN(256))
			draw.Draw(screen, image.Rect(x, y, x+40, y+30), image.NewUniform(shade.At(0, 0)), image.Point{}, draw.Src)
		}
	}
	draw.Draw(screen, screen.Rect.Add(image.Pt(700, 500)), puppet.Picture("buy"), image.Point{}, draw.Src)
	var file bytes.Buffer
	t.must(png.Encode(&file, screen))
	writeFile(t, t.dir, "screen.png", file.String())
}

// writeLedger has a pass of calibration for each night, in which one case in twenty fails.
func (t *team) writeLedger() {
	var ledger strings.Builder
	for pass := range t.nights {
		stamp := time.Now().AddDate(0, 0, pass-t.nights).Format("2006-01-02T15:04:05.000Z")
		fmt.Fprintf(&ledger, "%s stop passes=3\n%[1]s began pass=%d platform=test suite=%[2]d\n", stamp, pass+1)
		for i := pass % 20; i < len(t.cases); i += 20 {
			fmt.Fprintf(&ledger, "%s failed pass=%d case=%s reason=anchor_missing detail=\"No line came.\"\n", stamp, pass+1, t.cases[i].ID)
		}
		fmt.Fprintf(&ledger, "%s ended pass=%d result=failed\n", stamp, pass+1)
	}
	writeFile(t, t.dir, "calibration.txt", ledger.String())
}

// recordNights fills the record with earlier nights. Each device has one cycle of the first
// cases: later commands read those nights' summaries, which are of full size, and not their results.
func (t *team) recordNights() {
	store, err := record.Open(t.Context(), filepath.Join(t.dir, ".midwatch"))
	t.must(err)
	defer store.Close()
	for night := range t.nights {
		at := time.Now().AddDate(0, 0, night-t.nights)
		journal, err := store.NewRun(t.Context(), at, record.Orders{Suite: "..", Platform: "test"})
		t.must(err)
		t.must(journal.Append(t.Context(), t.started(journal.ID, at)))
		for device := range t.devices {
			lane, err := journal.Lane(t.Context(), deviceName(device))
			t.must(err)
			t.must(lane.Replay(t.Context(), 1, t.lane(journal.ID, at, device, t.devices, 5)...))
			writeFile(t, lane.Dir, event.CycleDir(device+1)+"/game.log", "sold")
		}
		t.must(journal.Append(t.Context(), event.RunEnded{At: at.Add(time.Hour)}))
		t.must(journal.Finish(t.Context()))
		t.must(journal.Close())
	}
}

// deviceName calls the first device as the suite's own is called.
func deviceName(n int) string { return strings.TrimSuffix(fmt.Sprint("bridge-", n), "-0") }

func (t *team) started(id string, at time.Time) event.RunStarted {
	return event.RunStarted{
		ID: id, At: at, Mode: event.Regression, Platform: "test", Build: at.Format("1.2.2006"), Cases: t.cases,
		Plan: event.Plan{Cycles: t.cycles, Sharing: event.SplitCycles}, Gates: event.Gates{Passes: 1},
	}
}

// lane is all that a device says in a night. One result in twenty is a FAIL unlike the others.
func (t *team) lane(id string, at time.Time, device, cycles, cases int) []event.Event {
	start := t.started(id, at)
	start.Device = deviceName(device)
	events := []event.Event{start}
	for n := device + 1; n <= cycles; n += t.devices {
		events = append(events, event.CycleStarted{Cycle: n, At: at.Add(time.Duration(n) * time.Second)})
		warned := event.Warned{Cycle: n}
		for i, c := range t.cases[:cases] {
			split := event.Split{Product: time.Duration(100+t.dice.IntN(400)) * time.Millisecond, Harness: 60 * time.Millisecond}
			r := event.Result{Case: c.ID, Reason: event.AnchorMatched, Proof: event.LogProof, Detail: "The line “sold " + word(i) + " 1” came.", Time: split, Taps: 1}
			for _, verb := range []string{"tap", "expect", "snapshot"} {
				r.Steps = append(r.Steps, event.Step{Verb: verb, Place: "suite.yaml:12", Time: split})
			}
			if t.dice.IntN(20) == 0 {
				r.Reason, r.Detail = event.ForbiddenLine, "The forbidden line “no stock of "+word(t.dice.IntN(1e6))+"” came."
				r.Trace = &event.Trace{Log: strings.Fields(strings.Repeat("tick ", 20))}
			}
			events = append(events, event.CaseStarted{Cycle: n, Case: c.ID})
			if i%10 == 0 {
				events = append(events, event.Snapshot{Cycle: n, Case: c.ID, Name: "market", Size: image.Pt(1920, 1080), Group: 1 + t.dice.IntN(3), Picture: "screen.png"})
			}
			events = append(events, event.CaseEnded{Cycle: n, Result: r})
			if kind := word(t.dice.IntN(2 * t.bulk.cases)); i%4 == 0 {
				text := "the atlas " + kind + " lacks a frame"
				warned.Kinds = append(warned.Kinds, event.Warning{ID: kind, Level: event.WarningLevel, Template: text, Example: text, Count: 2, Cases: []string{c.ID}})
			}
		}
		sample := event.Sample{Moment: event.CycleEnd, Cycle: n, At: at.Add(time.Duration(n) * time.Second), Vitals: event.Vitals{Memory: new(int64(1e9 + n))}}
		events = append(events, warned, sample, event.Timed{Parts: t.parts}, event.CycleEnded{Cycle: n, Took: time.Minute})
	}
	return append(events, event.RunEnded{At: at.Add(time.Hour)})
}

// playInLab does the workers' part of a run, with nobody following it.
func (t *team) playInLab(conn *lab.Conn, id string) {
	for device := range t.devices {
		name := deviceName(device)
		var entries []lab.Entry
		events := t.lane(id, time.Now().Add(-time.Hour), device, t.cycles, len(t.cases))
		for i, e := range events {
			body, err := event.Encode(e)
			t.must(err)
			if entries = append(entries, lab.Entry{Lane: name, Worker: name, Number: i + 1, Event: body}); len(entries) == 16 || i == len(events)-1 {
				t.must(conn.Ship(t.Context(), id, entries...))
				entries = nil
			}
		}
		t.must(conn.Announce(t.Context(), lab.Worker{Name: name, Devices: []lab.Device{{Name: name}}}))
	}
}
