package gamelog

import (
	"regexp"
	"slices"

	"midwatch/internal/event"
)

// proofReach is how many lines an error's message may take, before its traceback.
const proofReach = 30

// A classifier reads the lines of one stream, in order.
type classifier struct {
	Rules
	engine *engine
	doubt  int // the lines left in which a suspect one can be proved a crash
}

func newClassifier(r Rules) *classifier { return &classifier{Rules: r, engine: r.Format.engine()} }

// classify fills in what the rules say of a line's text.
func (c *classifier) classify(line *event.Line) {
	matches := func(re *regexp.Regexp) bool { return re.MatchString(line.Text) }
	line.RPC = nameIn(c.RPC, line.Text)
	line.State = nameIn(c.State, line.Text)
	line.Fatal = slices.ContainsFunc(c.Fatal, matches)
	line.Ignored = !line.Fatal && slices.ContainsFunc(c.Ignore, matches)
	line.Fatal = line.Fatal || !line.Ignored && c.crashed(line.Text)
}

// crashed reports whether the engine says by this line that it has given up.
func (c *classifier) crashed(text string) bool {
	e := c.engine
	if slices.ContainsFunc(e.crashes, func(m marker) bool { return m.matches(text) }) || c.doubt > 0 && e.proof.matches(text) {
		c.doubt = 0
		return true
	}
	if c.doubt = max(c.doubt-1, 0); e.suspect.matches(text) {
		c.doubt = proofReach
	}
	return false
}

// nameIn returns what the group "name" caught. A pattern with alternatives may
// have several such groups.
func nameIn(re *regexp.Regexp, text string) string {
	if re == nil {
		return ""
	}
	for i, caught := range re.FindStringSubmatch(text) {
		if caught != "" && re.SubexpNames()[i] == "name" {
			return caught
		}
	}
	return ""
}

// Classify returns the line with what the rules say of it alone.
func (r Rules) Classify(line event.Line) event.Line {
	newClassifier(r).classify(&line)
	return line
}
