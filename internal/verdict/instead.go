package verdict

import (
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

// instead says what the log held in place of a claim's line.
func (l *Ledger) instead(c *Claim) (string, event.Sign) {
	if c.expect.Exit != nil {
		return "the game went on running", ""
	}
	if len(c.matching) > 0 {
		e := c.matching[0]
		return fmt.Sprintf("%s went to the expect at %s, and a line counts once", quote(e.Line), e.taker.place), event.LineTaken
	}
	loose := c.expect.Anchor
	loose.With = nil
	var others []*entry // latest first
	for _, e := range slices.Backward(l.lines.entries) {
		switch {
		case e.Mark < c.from && e.taker == nil && c.expect.Anchor.Matches(e.Line):
			return quote(e.Line) + " came before it, and so does not count", event.LineEarly
		case e.Mark >= c.from && loose.Matches(e.Line):
			return quote(e.Line) + " came, but lacks what `with` asks for", event.OtherLines
		case e.Mark >= c.from:
			others = append(others, e)
		}
	}
	if len(others) == 0 {
		return "the log was silent", event.NoLines
	}
	wanted := loose.Name
	if loose.Pattern != nil {
		wanted = loose.Pattern.String()
	}
	if e := mostLike(wanted, others); e != nil {
		return "the line most like it was " + quote(e.Line), event.OtherLines
	}
	return fmt.Sprintf("the log had %s, and ended with %s", prose.Count(len(others), "other line", "other lines"), quote(others[0].Line)), event.OtherLines
}

// mostLike returns the line that holds the most of the text's three-letter
// pieces, if that is at least half of them.
func mostLike(text string, lines []*entry) (best *entry) {
	const piece = 3
	text = strings.ToLower(text)
	most := (len(text) - piece) / 2
	for _, e := range lines {
		line, held := strings.ToLower(e.Text), 0
		for i := range len(text) - piece + 1 {
			if strings.Contains(line, text[i:i+piece]) {
				held++
			}
		}
		if held > max(most, 0) {
			best, most = e, held
		}
	}
	return best
}
