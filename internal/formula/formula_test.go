package formula_test

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"

	"midwatch/internal/formula"
)

func judge(source, a, b string) string {
	c, err := formula.Parse(source)
	if err != nil {
		return "invalid"
	}
	o := c.Evaluate(map[string]formula.Value{"a": {Text: a}, "b": {Text: b}}, strconv.Quote)
	if o.Doubt != "" && !o.Holds {
		return "doubt"
	}
	return strconv.FormatBool(o.Holds)
}

func TestChecks(t *testing.T) {
	for _, c := range [][4]string{
		{"a == b - 100", "1,150", "Gold: 1 250", "true"},
		{"a + 0.2 == b", "0.1", "0.30", "true"},
		{"a == b", "18446744073709551615", "18446744073709551614", "false"},
		{`a == 7 and a != "7" and b == -3`, "007", "−3", "true"},
		{"abs(a - b) % 4 == 1 && a / 2 == 1.5", "3", "8", "true"},
		{`a != b and a not contains "x"`, "rope", "ropes", "true"},
		{"a != b", "NaN", "5", "false"},
		{"not (a > 5)", "null", "", "false"},
		{"a != 1", "12,5", "", "doubt"},
		{"b == 1 or a > 1", "1.2K", "1", "doubt"},
		{"a / b != 1", "1", "0", "doubt"},
		{"a != c", "1", "", "doubt"},
		{"a - 1", "", "", "invalid"},
		{"a", "", "", "invalid"},
		{"1 == 1", "", "", "invalid"},
		{"a = 1", "", "", "invalid"},
		{`a + 1 == "2"`, "", "", "invalid"},
		{"all(1..9, # > a)", "", "", "invalid"},
	} {
		if got := judge(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

func TestPartOfANumberIsNotJudged(t *testing.T) {
	c, _ := formula.Parse("a == 1")
	for text, want := range map[string]bool{"a=1, b=2": true, "a=1.": true, "a=1,250": false, "a=1.5": false} {
		if o := c.Evaluate(formula.Capture(regexp.MustCompile(`a=(?P<a>\d+)`), text), strconv.Quote); o.Holds != want {
			t.Errorf("%s: %+v", text, o)
		}
	}
}

func TestTheRestOfANumberMayStandOnEitherSide(t *testing.T) {
	c, _ := formula.Parse("a == 250")
	for text, want := range map[string]bool{
		"250": true, "slot-250": true, "-- 250": true, "250 Kills": true, "250ms": true,
		"-250": false, "Gold: −250": false, "1,250": false, "0.250": false, "1250": false, "250K": false,
	} {
		if o := c.Evaluate(formula.Capture(regexp.MustCompile(`(?P<a>250)`), text), strconv.Quote); o.Holds != want || want == (o.Doubt != "") {
			t.Errorf("%s: %+v", text, o)
		}
	}
}

func TestEverySpellingIsTheSameNumber(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(-1<<62, 1<<62).Draw(t, "n")
		text := rapid.SampledFrom([]string{
			fmt.Sprint(n), fmt.Sprintf("%+025d", n), fmt.Sprintf("%d.00", n), fmt.Sprintf("Gold: %d", n),
			message.NewPrinter(language.English).Sprint(n), message.NewPrinter(language.French).Sprint(n),
		}).Draw(t, "text")
		if got := judge(fmt.Sprintf("a == %d and a != b and a + 1 == b", n), text, fmt.Sprint(n+1)); got != "true" {
			t.Fatalf("%q against %d: %s", text, n, got)
		}
	})
}
