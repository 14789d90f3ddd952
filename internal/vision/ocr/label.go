package ocr

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

const (
	longWord = 5    // letters; a shorter word is too often one slip from another
	sure     = 0.85 // a word read with this confidence is taken as written
)

// A label is the text asked for, without case, spacing and punctuation.
type label struct {
	text string
	long []bool // for each rune, whether its word may have a slip
	twin string // the text with l for I, which many fonts draw alike
}

func newLabel(text string) label {
	var l label
	for field := range strings.FieldsSeq(text) {
		w := fold(field)
		l.text += w
		l.twin += fold(strings.ReplaceAll(field, "I", "l"))
		n := len([]rune(w))
		l.long = append(l.long, slices.Repeat([]bool{n >= longWord && !hasDigit(w)}, n)...)
	}
	return l
}

// fold keeps of a word what tells it from others: letters, digits, and the
// signs of numbers, so that 1.5 is not 15 and +5 is not -5.
func fold(text string) string {
	runes := []rune(cases.Fold().String(norm.NFKC.String(text)))
	digit := func(i int) bool { return i >= 0 && i < len(runes) && unicode.IsDigit(runes[i]) }
	var kept []rune
	for i, r := range runes {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r == '+' || digit(i+1) && (r == '-' || digit(i-1)) {
			kept = append(kept, r)
		}
	}
	return string(kept)
}

func hasDigit(s string) bool { return strings.ContainsFunc(s, unicode.IsDigit) }

// A fit is how a stretch of words compares with a label.
type fit struct {
	words      []word
	likeness   float64 // 0 to 1
	confidence float64 // of the least certain word
	equal      bool    // apart from forgiven slips
	whole      bool    // nothing else is on the line
}

// fit finds the stretches of a line that equal the label, or else the likest.
func (l label) fit(line []word) []fit {
	line = slices.DeleteFunc(slices.Clone(line), func(w word) bool { return fold(w.text) == "" })
	var equal, likest []fit
	for from := range line {
		read, confidence := "", 1.0
		for to := from; to < len(line) && len(read) < 2*len(l.text); to++ {
			read, confidence = read+fold(line[to].text), min(confidence, line[to].confidence)
			f := fit{words: line[from : to+1], confidence: confidence, whole: from == 0 && to == len(line)-1}
			f.likeness = 1 - float64(levenshtein.ComputeDistance(read, l.text))/float64(max(len([]rune(read)), len(l.long)))
			f.equal = (read == l.text || read == l.twin || confidence < sure && l.forgives(read)) && !splitsNumber(line, from) && !splitsNumber(line, to+1)
			if f.equal {
				equal = append(equal, f)
			} else if likest == nil || f.likeness > likest[0].likeness {
				likest = []fit{f}
			}
		}
	}
	if equal != nil {
		return equal
	}
	return likest
}

// splitsNumber reports whether there are digits on both sides of the space
// before a word: "3 0" may be 30.
func splitsNumber(line []word, at int) bool {
	if at == 0 || at == len(line) {
		return false
	}
	before, after := []rune(fold(line[at-1].text)), []rune(fold(line[at].text))
	return unicode.IsDigit(before[len(before)-1]) && unicode.IsDigit(after[0])
}

// forgives reports whether read is the label but for a few letters of long
// words, each taken for one of like shape. None may be added or lost.
func (l label) forgives(read string) bool {
	got, want := []rune(read), []rune(l.text)
	if len(got) != len(want) {
		return false
	}
	slips := 0
	for i, r := range got {
		if r == want[i] {
			continue
		}
		if !l.long[i] || !alike(r, want[i]) || unicode.IsDigit(r) && (i == 0 || i == len(got)-1) {
			return false
		}
		slips++
	}
	return slips <= 1+len(want)/12
}

func alike(a, b rune) bool {
	return slices.ContainsFunc([]string{"il1j", "od0q", "aod", "a3", "a8", "ec", "s5", "gq9", "uv", "vy", "tf", "b6"}, func(shapes string) bool {
		return strings.ContainsRune(shapes, a) && strings.ContainsRune(shapes, b)
	})
}

func quote(words []word) string {
	var texts []string
	for _, w := range words {
		texts = append(texts, w.text)
	}
	return strings.Join(texts, " ")
}
