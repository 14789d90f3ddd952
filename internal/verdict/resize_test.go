package verdict

import (
	"image"
	"strings"
	"testing"

	"midwatch/internal/event"
)

func TestAResizeUnderATapOnlyExcusesAMissingAnchor(t *testing.T) {
	aimed, other := image.Pt(1024, 768), image.Pt(1280, 900)
	for _, c := range []struct {
		released image.Point
		tapAgain bool
		line     string
		want     event.Reason
	}{
		{released: other, line: "Tick", want: event.Disturbed},
		{released: other, line: "Buy", want: event.AnchorMatched},
		{released: other, line: "Error", want: event.ForbiddenLine},
		{released: other, tapAgain: true, line: "Tick", want: event.AnchorMissing},
		{released: aimed, line: "Tick", want: event.AnchorMissing},
		{line: "Tick", want: event.AnchorMissing},
	} {
		tb := newTable()
		tb.begin("a")
		if c.tapAgain {
			tb.tap()
			tb.Stroked(aimed, c.released)
		}
		if tb.tap(expect("Buy"), forbid("Error", 1)); !c.tapAgain {
			tb.Stroked(aimed, c.released)
		}
		tb.say(c.line)
		got := tb.End(tb.judge())
		if got.Reason != c.want || strings.Contains(got.Detail, "from 1024x768 to 1280x900") != (c.want == event.Disturbed) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}
