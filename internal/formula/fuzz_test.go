package formula_test

import (
	"regexp"
	"strconv"
	"testing"

	"midwatch/internal/formula"
)

// FuzzCheck holds that a check and its opposite never both pass, and have the same doubts.
func FuzzCheck(f *testing.F) {
	f.Add("a == b - 50 * 2", "Gold: 1,250", "1 350")
	f.Add("abs(a % b) <= 0.5 or not (a / b > -1)", "−12.5", "0")
	f.Add(`a contains "勇" && b != 'x' || 1 < a < 3`, "勇者", "12K")
	f.Add(`a not startsWith b`, "", "\xff")
	whole := regexp.MustCompile(`(?s)^(?P<a>.*)\x00(?P<b>.*)$`)
	f.Fuzz(func(t *testing.T, source, a, b string) {
		check, err := formula.Parse(source)
		if err != nil {
			return
		}
		values := formula.Capture(whole, a+"\x00"+b)
		got := check.Evaluate(values, strconv.Quote)
		if got.Holds && (got.Doubt != "" || len(got.Working) == 0) {
			t.Errorf("it holds without grounds: %+v", got)
		}
		if opposite, err := formula.Parse("not (" + source + "\n)"); err == nil {
			if other := opposite.Evaluate(values, strconv.Quote); got.Holds && other.Holds || got.Doubt != other.Doubt {
				t.Errorf("it came to %+v, and its opposite to %+v", got, other)
			}
		}
	})
}
