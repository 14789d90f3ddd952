package report

import (
	"fmt"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// Sentence tells how the device fared.
func (d *device) Sentence() string {
	text := fmt.Sprintf("%s: %s, %s", d.Name(), d.Standing(), prose.Count(d.Counted, "cycle", "cycles"))
	if d.Uncounted > 0 {
		text += fmt.Sprintf(" and %d uncounted", d.Uncounted)
	}
	if len(d.Tally) > 0 {
		text += "; " + tallyInWords(d.Tally)
	}
	return text
}

// devices tells of a run on several: FAILs that a rerun would hide, the notes, and each device.
func (c summary) devices(run event.Run, dir string) {
	if !run.Shared() {
		return
	}
	more := func(label string, n int) {
		if n > 0 {
			c.Print(fmt.Sprintf("%s  %d more are in result.json\n", label, n))
		}
	}
	failed := 0
	for _, cycle := range run.Uncounted {
		for _, r := range failsOf(cycle) {
			if failed++; failed <= mostGroups {
				c.Print(fmt.Sprintf("%s  %s  %s, in an uncounted attempt at cycle %d%s\n", c.Label(event.Fail), prose.Plain(r.Case), prose.Plain(string(r.Reason)), cycle.N, onDevice(cycle.Device)))
				c.Paragraph(10, r.Detail)
				c.lastPicture(dir, r.Pictures...)
			}
		}
	}
	more(c.Label(event.Fail), failed-mostGroups)
	notes, label := capAt(run.Notes, mostGroups), c.Paint(event.Skip, "NOTE    ")
	for _, n := range notes.Shown {
		c.Print(label + "  " + prose.Plain(noteSentence(n)) + "\n")
	}
	more(label, notes.More)
	devices := capAt(troubledFirst(devicesOf(run)), mostGroups)
	for _, d := range devices.Shown {
		c.Print("DEVICE    " + prose.Plain(d.Sentence()) + "\n")
	}
	more("DEVICE  ", devices.More)
	c.Print("\n")
}
