package doctor

import (
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/suite"
)

// These bound what is kept of a log of any size.
const (
	firstLines = 3
	mostRunes  = 300
	mostNames  = 1000 // of RPCs, and of states
)

// Matches tells what a suite would match in a saved log. Secrets are masked in all of it.
type Matches struct {
	File     string   `json:"file"`
	Lines    int      `json:"lines"`         // that are not blank
	Gap      string   `json:"gap,omitempty"` // why some of the log was not read
	Patterns []*Match `json:"patterns"`
	Anchors  []*Match `json:"anchors"`
}

// A Match is what one pattern or anchor takes.
type Match struct {
	Kind    string         `json:"kind"` // the key under log, or the verb
	Pattern string         `json:"pattern"`
	Places  []string       `json:"places,omitempty"`
	Count   int            `json:"count"`
	First   []MatchedLine  `json:"first"`
	Names   map[string]int `json:"names,omitempty"` // that log.rpc or log.state found

	// These say why an anchor may have matched nothing.
	Near        string `json:"near,omitempty"`         // a name in the log that is like its own
	Ignored     int    `json:"ignored,omitempty"`      // lines that log.ignore kept from it
	WithoutWith int    `json:"without_with,omitempty"` // lines that lack only its `with`
}

// A MatchedLine is a line, with what the named groups caught in it.
type MatchedLine struct {
	Line   int               `json:"line"`
	Text   string            `json:"text"`
	Groups map[string]string `json:"groups,omitempty"`
}

// MatchLog reads a saved log by the suite's rules, and tries each of its patterns and anchors on every line.
func MatchLog(ctx context.Context, s *suite.Suite, name string, log io.Reader) (*Matches, error) {
	m := &matcher{mask: s.Secrets.Mask, Matches: &Matches{File: name, Patterns: []*Match{}, Anchors: []*Match{}}, byName: map[loggedName][]*anchorMatch{}}
	m.addPatterns(s.Log)
	m.addAnchors(s)
	replay := gamelog.Replay{Rules: s.LogOn(""), Mask: m.mask, Line: m.line, Gap: func(why string) { m.Gap = why }}
	if err := replay.Read(ctx, name, log); err != nil {
		return nil, err
	}
	m.findNearNames()
	return m.Matches, nil
}

type matcher struct {
	*Matches
	mask     func(string) string
	patterns []patternMatch
	byName   map[loggedName][]*anchorMatch
	byText   sieve[*anchorMatch]
}

type patternMatch struct {
	*Match
	re    *regexp.Regexp
	takes func(event.Line) bool
	name  func(event.Line) string // nil unless the pattern finds names
}

func (m *matcher) addPatterns(rules gamelog.Rules) {
	add := func(kind string, re *regexp.Regexp, takes func(event.Line) bool) {
		match := &Match{Kind: kind, Pattern: "the crash lines of the format " + string(rules.Format), First: []MatchedLine{}}
		if re != nil {
			match.Pattern = m.mask("/" + re.String() + "/")
		}
		m.Patterns, m.patterns = append(m.Patterns, match), append(m.patterns, patternMatch{Match: match, re: re, takes: takes})
	}
	naming := func(kind string, re *regexp.Regexp, name func(event.Line) string) {
		if re != nil {
			add(kind, re, func(l event.Line) bool { return name(l) != "" })
			p := &m.patterns[len(m.patterns)-1]
			p.name, p.Names = name, map[string]int{}
		}
	}
	naming("log.rpc", rules.RPC, func(l event.Line) string { return l.RPC })
	naming("log.state", rules.State, func(l event.Line) string { return l.State })
	for _, re := range rules.Fatal {
		add("log.fatal", re, func(l event.Line) bool { return l.Fatal && re.MatchString(l.Text) })
	}
	for _, re := range rules.Ignore {
		add("log.ignore", re, func(l event.Line) bool { return l.Ignored && re.MatchString(l.Text) })
	}
	if rules.Format != "" && rules.Format != gamelog.Formats()[0] {
		add("log.format", nil, func(l event.Line) bool {
			return l.Fatal && !slices.ContainsFunc(rules.Fatal, func(re *regexp.Regexp) bool { return re.MatchString(l.Text) })
		})
	}
}

func (m *matcher) line(number int, line event.Line) {
	m.Lines++
	for _, p := range m.patterns {
		if p.takes(line) {
			m.count(p.Match, number, line, p.re)
			if p.name != nil {
				p.countName(m.mask(p.name(line)))
			}
		}
	}
	m.tryAnchors(number, line)
}

func (m *Match) countName(name string) {
	if name = shorten(name); m.Names[name] > 0 || len(m.Names) < mostNames {
		m.Names[name]++
	}
}

func (m *matcher) count(match *Match, number int, line event.Line, patterns ...*regexp.Regexp) {
	if match.Count++; match.Count > firstLines {
		return
	}
	groups := map[string]string{}
	for _, re := range patterns {
		if re == nil {
			continue
		}
		for i, caught := range re.FindStringSubmatch(line.Text) {
			if name := re.SubexpNames()[i]; name != "" && caught != "" {
				if !strings.Contains(line.Shown, caught) { // it is a secret, or a piece of one
					caught = "***"
				}
				groups[name] = shorten(caught)
			}
		}
	}
	match.First = append(match.First, MatchedLine{number, shorten(line.Shown), groups})
}

func shorten(text string) string {
	if len(text) > mostRunes {
		if runes := []rune(text); len(runes) > mostRunes {
			return string(runes[:mostRunes]) + "…"
		}
	}
	return strings.Clone(text) // lest it keep a long line alive
}
