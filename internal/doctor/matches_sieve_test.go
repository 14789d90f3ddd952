package doctor

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
)

func TestASieveLosesNoMatchAndGivesNoneTwice(t *testing.T) {
	t.Parallel()
	dice := rand.New(rand.NewPCG(1, 2))
	some := func(most int, pieces ...string) (text string) {
		for range 1 + dice.IntN(most) {
			text += pieces[dice.IntN(len(pieces))]
		}
		return text
	}
	var s sieve[*regexp.Regexp]
	var all []*regexp.Regexp
	for range 300 {
		re := regexp.MustCompile(some(4, "sold", "购买", " ", `\d+`, "(sold)?", "(?i:sold)", "(item)+", "(?:item)*", "|", "^", `\x{FFFD}ok`, "(?:item){0,2}"))
		s.add(re, re)
		all = append(all, re)
	}
	matched, tried := 0, 0
	for range 300 {
		line := some(6, "sold", "SOLD", "购买", " ", "12", "item", "\xffok")
		given := slices.Collect(s.candidates(line))
		tried += len(given)
		for _, re := range all {
			i := slices.Index(given, re)
			if re.MatchString(line) {
				if matched++; i < 0 || slices.Contains(given[i+1:], re) {
					t.Fatalf("/%s/ matches %q, and was not given once", re, line)
				}
			}
		}
	}
	if matched == 0 || tried == 300*300 {
		t.Errorf("%d matched, of %d tried", matched, tried)
	}
}
