package report

import (
	"encoding/xml"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/verdict"
)

func junitOf(t rapid.TB, run event.Run) junitSuite {
	var (
		out strings.Builder
		doc struct {
			Suite junitSuite `xml:"testsuite"`
		}
	)
	if err := WriteJUnit(&out, run); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(out.String()), &doc); err != nil {
		t.Fatal(err)
	}
	return doc.Suite
}

func TestJUnitPassesOnlyWhatAlwaysPassed(t *testing.T) {
	reason := rapid.SampledFrom([]event.Reason{
		event.AnchorMatched, event.AnchorMatched, event.AnchorMatched, event.AnchorMissing, event.Skipped, event.DeviceLost, event.ScreenOnly,
	})
	rapid.Check(t, func(t *rapid.T) {
		marred := map[int]bool{}
		run := nightOf(rapid.IntRange(1, 3).Draw(t, "cycles"), 3, func(_, n int) event.Reason {
			r := reason.Draw(t, "reason")
			marred[n] = marred[n] || r != event.AnchorMatched
			return r
		})
		killed := rapid.Bool().Draw(t, "killed")
		if killed {
			run.End = nil
		}
		s := junitOf(t, run)
		for n := range run.Cases {
			if c := s.Cases[n]; (c.Failure != nil || c.Error != nil || c.Skipped != nil) != marred[n] {
				t.Fatalf("case %d is %+v", n, c)
			}
		}
		if passed := verdict.Conclude(run).Outcome == event.Passed; !passed && s.Failures+s.Errors == 0 || s.Tests != len(s.Cases) {
			t.Fatalf("passed is %v, and the file says %+v", passed, s)
		}
	})
}

func TestOddTextStaysTextInJUnit(t *testing.T) {
	if s := junitOf(t, oddNight(t, t.TempDir())); !strings.HasPrefix(s.Cases[0].Name, prose.Plain(oddText)) {
		t.Errorf("got %q", s.Cases[0].Name)
	}
}

func TestMarkdownHoldsOddTextOnlyAsCode(t *testing.T) {
	dir := t.TempDir()
	run := oddNight(t, dir)
	run.Build = "`a` <planted>\n\n```\n# planted @all"
	var out strings.Builder
	if err := WriteMarkdown(&out, run, dir); err != nil {
		t.Fatal(err)
	}
	prose := regexp.MustCompile("(?s)\n````text\n.*?\n````\n").ReplaceAllString(out.String(), "")
	prose = regexp.MustCompile("```` .*? ````|`[^`\n]+`").ReplaceAllString(prose, "")
	if strings.Contains(prose, "planted") || strings.Contains(out.String()+Brief(run, dir), "\x1b") {
		t.Errorf("outside code:\n%s", prose)
	}
	for _, part := range []string{"Failed", "## What to do next", "## Game trouble", "## Rig trouble", "## Warnings", "## Not measured"} {
		if !strings.Contains(prose, part) {
			t.Errorf("no %q in:\n%s", part, prose)
		}
	}
}
