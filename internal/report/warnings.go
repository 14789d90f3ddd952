package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/report/console"
)

// mostWarnings is how many kinds the summary shows.
const mostWarnings = 5

// KindJSON is what every JSON document says of a kind of log record.
type KindJSON struct {
	ID       string      `json:"id"`
	Template string      `json:"template"`
	Level    event.Level `json:"level"`
	Count    int         `json:"count"`
	Cycles   int         `json:"cycles"`
	Example  string      `json:"example"`
}

// NewKindJSON returns the JSON form of a kind.
func NewKindJSON(w event.Warning) KindJSON {
	return KindJSON{w.ID, w.Template, w.Level, w.Count, w.Cycles, w.Example}
}

type warningJSON struct {
	KindJSON
	Cases     []string      `json:"cases"`
	FirstSeen firstSeenJSON `json:"first_seen"`
	Trend     event.Trend   `json:"trend"`
}

type firstSeenJSON struct {
	Run           string `json:"run"`
	Build         string `json:"build"`
	BeforeRecords bool   `json:"before_records"`
}

func newWarningJSON(w event.Warning) warningJSON {
	return warningJSON{NewKindJSON(w), append([]string{}, w.Cases...), firstSeenJSON(w.First), w.Trend}
}

// warningsOf returns the kinds that have gone, or the others.
func warningsOf(run event.Run, gone bool) []event.Warning {
	return slices.DeleteFunc(slices.Clone(run.Warnings), func(w event.Warning) bool { return w.Trend == event.Gone != gone })
}

// warnings adds the most telling to the summary.
func (c summary) warnings(run event.Run) {
	present := warningsOf(run, false)
	for i, w := range present {
		if i >= mostWarnings && !w.Overflow() {
			continue
		}
		facts := []string{fmt.Sprintf("%d of %s", w.Cycles, prose.Count(len(run.Cycles)+len(run.Uncounted), "cycle", "cycles")), prose.Count(w.Count, "time", "times")}
		if n := len(w.Cases); n > 3 {
			facts = append(facts, fmt.Sprintf("in %d cases", n))
		} else if n > 0 {
			facts = append(facts, "in "+strings.Join(w.Cases, ", "))
		}
		c.Print(fmt.Sprintf("%-9s %s; %s\n", w.Level, prose.Plain(strings.Join(facts, ", ")), prose.Plain(warningAge(w))))
		c.Paragraph(10, w.Template)
	}
	if more := len(present) - mostWarnings; more > 0 {
		c.Paragraph(10, fmt.Sprintf("… and %s in result.json", prose.Count(more, "more kind", "more kinds")))
	}
	if gone := len(run.Warnings) - len(present); gone > 0 {
		c.Print(fmt.Sprintf("%-9s %s of the run before\n", event.Gone, prose.Count(gone, "kind of warning", "kinds of warning")))
	}
	if len(run.Warnings) > 0 {
		c.Print("\n")
	}
}

func warningAge(w event.Warning) string {
	since := "since run " + w.First.Run
	switch {
	case w.Trend == event.New:
		return "NEW in this run"
	case w.First.BeforeRecords:
		since = "since before our records"
	case w.First.Build != "":
		since += ", build " + w.First.Build
	}
	if w.Trend == event.Rising {
		return "RISING; there " + since
	}
	return since
}

// WarningTable prints the kinds of record in some files, for a person.
func WarningTable(w io.Writer, kinds []event.Warning, files int) {
	c, records := console.New(w), 0
	if len(kinds) > 0 {
		c.Print(fmt.Sprintf("%-12s %9s  %-8s %s\n", "FILES", "COUNT", "LEVEL", "TEMPLATE"))
	}
	for _, k := range kinds {
		records += k.Count
		c.Print(fmt.Sprintf("%-12s %9d  %-8s %s\n", fmt.Sprintf("%d of %d", k.Cycles, files), k.Count, k.Level, prose.Plain(k.Template)))
	}
	c.Print(fmt.Sprintf("%s of %s in %s.\n", prose.Count(records, "record", "records"), prose.Count(len(kinds), "kind", "kinds"), prose.Count(files, "file", "files")))
}
