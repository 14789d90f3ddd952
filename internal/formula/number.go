package formula

import (
	"math/big"
	"regexp"
	"strings"
)

// longest is the most bytes that a number may have.
const longest = 100

var (
	plain = regexp.MustCompile(`^[-+]?(\d+|[1-9]\d{0,2}(,\d{3})+|[1-9]\d{0,2}( \d{3})+)(\.\d+)?$`)
	label = regexp.MustCompile(`^([\pL\pM ]+[:= ] *)?[\p{Sc}x×]?`)
	signs = strings.NewReplacer("\u2212", "-", "\u00a0", " ", "\u202f", " ")
	marks = strings.NewReplacer(",", "", " ", "")
)

// number reads a number as games print it, or returns nil. A point is always
// decimal; commas and spaces only part thousands.
func number(text string) *big.Rat {
	if text = strings.TrimSpace(signs.Replace(text)); len(text) > longest || !plain.MatchString(text) {
		return nil
	}
	n, _ := new(big.Rat).SetString(marks.Replace(text))
	return n
}

// labelled is like number, but skips a label in front, as in "Gold: 100".
func labelled(text string) *big.Rat {
	return number(label.ReplaceAllString(strings.TrimSpace(text), ""))
}

// decimal writes a number exactly.
func decimal(n *big.Rat) string {
	if digits, exact := n.FloatPrec(); exact {
		return n.FloatString(digits)
	}
	return n.String()
}

// A Value is the text that a variable holds.
type Value struct {
	Text string
	cut  bool // the pattern began or stopped in the middle of a number
}

// What stands beside a piece of a number: more digits, a multiplier as in 12K, or a minus.
var (
	goesOn = regexp.MustCompile(`^(\d|\.\d|,\d{3}(\D|$)|[kKMB]\b)`)
	began  = regexp.MustCompile(`(\d[.,]?|(^|[^\pL\d-])[-\x{2212}])$`)
)

// Capture returns what the pattern's named groups take from a text. The pattern may be nil.
func Capture(re *regexp.Regexp, text string) map[string]Value {
	found := map[string]Value{}
	if re == nil {
		return found
	}
	at := re.FindStringSubmatchIndex(text)
	for i, name := range re.SubexpNames() {
		if name != "" && at != nil && at[2*i] >= 0 {
			start, end := at[2*i], at[2*i+1]
			cut := start == at[0] && began.MatchString(text[:start]) || end == at[1] && goesOn.MatchString(text[end:])
			found[name] = Value{Text: text[start:end], cut: cut && number(text[start:end]) != nil}
		}
	}
	return found
}
