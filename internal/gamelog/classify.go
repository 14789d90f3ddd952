package gamelog

import (
	"regexp"
	"slices"

	"midwatch/internal/event"
)

// classify fills in what the rules say of a line's text.
func (r Rules) classify(line *event.Line) {
	matches := func(re *regexp.Regexp) bool { return re.MatchString(line.Text) }
	line.RPC = nameIn(r.RPC, line.Text)
	line.State = nameIn(r.State, line.Text)
	line.Fatal = slices.ContainsFunc(r.Fatal, matches)
	line.Ignored = !line.Fatal && slices.ContainsFunc(r.Ignore, matches)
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
