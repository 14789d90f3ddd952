package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/verdict"
)

type junitSuite struct {
	XMLName    xml.Name        `xml:"testsuite"`
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Timestamp  string          `xml:"timestamp,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Time    string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string       `xml:"message,attr"`
	Type    event.Reason `xml:"type,attr,omitempty"`
	Text    string       `xml:",chardata"`
}

// gravity orders the verdicts, so that a case passes only if it did so every time.
var gravity = []event.Verdict{event.Pass, event.NA, event.Skip, event.Evidence, event.Blocked, event.Fail}

func junitSeconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }

func (s *junitSuite) add(c junitCase, v event.Verdict, note junitNote) {
	note.Message, note.Text = prose.Plain(note.Message), prose.Plain(note.Text)
	switch v {
	case event.Pass:
	case event.Fail:
		c.Failure, s.Failures = &note, s.Failures+1
	case event.Blocked:
		c.Error, s.Errors = &note, s.Errors+1
	default:
		note.Type = "" // Jenkins' schema has none here
		c.Skipped, s.Skipped = &note, s.Skipped+1
	}
	s.Cases, s.Tests = append(s.Cases, c), s.Tests+1
}

// WriteJUnit writes junit.xml. Each case stands once, with its gravest result:
// of equal names, GitLab shows only the first.
func WriteJUnit(w io.Writer, run event.Run) error {
	conclusion := verdict.Conclude(run)
	s := junitSuite{
		Name: prose.Plain(run.Suite), Time: junitSeconds(length(run)), Timestamp: run.At.UTC().Format("2006-01-02T15:04:05"),
		Properties: []junitProperty{{"run", run.ID}, {"build", prose.Plain(run.Build)}, {"platform", run.Platform}, {"device", prose.Plain(runsOn(run))}, {"outcome", string(conclusion.Outcome)}},
	}
	s.addCases(run)
	whole := func(name string) junitCase { return junitCase{Name: name, Class: s.Name + ".run", Time: "0"} }
	if len(run.Crashes) > 0 {
		s.add(whole("outside any case"), event.Fail, junitNote{verdict.Casualties(run.Crashes), run.Crashes[0].Reason(), run.Crashes[0].Detail})
	}
	for _, g := range conclusion.Gates {
		if g.Held == nil {
			s.add(whole("gate "+g.Name), event.Blocked, junitNote{Message: g.Detail})
		} else if !*g.Held && g.Name != "passes" { // which the cases tell of
			s.add(whole("gate "+g.Name), event.Fail, junitNote{Message: g.Detail})
		}
	}
	// Whatever else kept the run from passing must not leave the build green.
	if why := strings.Join(conclusion.Why, "; "); conclusion.Outcome == event.Failed && s.Failures == 0 {
		s.add(whole("outcome"), event.Fail, junitNote{Message: why})
	} else if conclusion.Outcome == event.Inconclusive && s.Errors == 0 {
		s.add(whole("outcome"), event.Blocked, junitNote{Message: why})
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	enc := xml.NewEncoder(w)
	enc.Indent("", "  ")
	return enc.Encode(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: s})
}

func (s *junitSuite) addCases(run event.Run) {
	type account struct {
		gravest event.Result
		cycle   int
		device  string
		apart   int // FAILs in uncounted attempts
		tally   event.Tally
		took    time.Duration
	}
	accounts := map[string]*account{}
	excuses := verdict.NewExcuses(run)
	weight := func(r event.Result) int {
		if excuses.Excused(r) {
			return 2*slices.Index(gravity, event.Blocked) - 1
		}
		return 2 * slices.Index(gravity, r.Verdict())
	}
	for _, c := range run.Cases {
		accounts[c.ID] = &account{tally: event.Tally{}, gravest: event.Result{Reason: event.RunCutShort, Detail: "The run ended before this case began."}}
	}
	for n, cycle := range run.Attempts() {
		counts := n < len(run.Cycles)
		for _, r := range cycle.Results {
			a := accounts[r.Case]
			if a == nil || !counts && r.Verdict() != event.Fail {
				continue
			}
			if a.cycle == 0 || weight(r) > weight(a.gravest) {
				a.gravest, a.cycle, a.device = r, cycle.N, cycle.Device
			}
			if !counts {
				a.apart++
				continue
			}
			a.tally[r.Verdict()]++
			a.took += r.Time.Total()
		}
	}
	table, turns := newCrossTable(run), max(len(run.Cycles), 1)
	if run.Plan.Sharing == event.SplitChains {
		turns = 1
	}
	for _, c := range run.Cases {
		a := accounts[c.ID]
		v, text := a.gravest.Verdict(), a.gravest.Detail
		if len(run.Cycles) > 1 || a.device != "" {
			text = fmt.Sprintf("First in cycle %d%s: %s", a.cycle, onDevice(a.device), text)
		}
		message := fmt.Sprintf("%s %s in %s", v, a.gravest.Reason, ofCycles(run, a.tally[v]))
		if a.apart > 0 && v == event.Fail {
			message += " and " + prose.Count(a.apart, "uncounted attempt", "uncounted attempts")
		}
		if spread := table.spread(table.having(c.ID, v), c.ID); spread != "" {
			message += ", " + spread
		}
		// As failures, these would turn red a build whose run passed.
		if run.IsKnown(a.gravest) {
			v, message = event.Skip, "known bug "+run.Known[c.ID].Bug+": "+message
		} else if excuses.Tolerated(a.gravest) {
			v, message = event.Skip, "within the fail rate: "+message
		}
		s.add(junitCase{Name: prose.Plain(c.ID), Class: s.Name, Time: junitSeconds(a.took / time.Duration(turns))}, v, junitNote{message, a.gravest.Reason, text})
	}
}
