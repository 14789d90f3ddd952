package suite

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// text reads a scalar, which may be empty, and reports whether it could.
func (l *loader) text(n *node) (string, bool) {
	return l.expand(n, func(value string) string { return value })
}

// filled reads a scalar that must not be empty. It returns "" after a mistake,
// as do the other readers of text.
func (l *loader) filled(n *node) string {
	text, ok := l.text(n)
	if !ok {
		return ""
	}
	if text == "" {
		l.fail(n.Position, "this value is empty", "Write a value. One that starts with # or & needs 'single quotes'.")
	}
	return text
}

// name reads the name of something in the suite, in the one spelling that all
// its Unicode forms share.
func (l *loader) name(n *node) string {
	text := l.filled(n)
	if text == "" || !l.checkName(n, text) {
		return ""
	}
	return norm.NFC.String(text)
}

func (l *loader) checkName(n *node, name string) bool {
	ok := strings.TrimSpace(name) != "" && !strings.ContainsFunc(name, unicode.IsControl)
	if !ok {
		l.mismatch(n, "a name", "Write it on one line, without control characters.")
	}
	return ok
}

// label reads text that is only ever shown, as one line that is safe to show.
func (l *loader) label(n *node) string {
	text, _ := l.text(n)
	return printable(norm.NFC.String(strings.Join(strings.Fields(l.suite.Secrets.Mask(text)), " ")))
}

// parsed reads a scalar through parse, which reports whether it is valid.
func parsed[T any](l *loader, n *node, want, remedy string, parse func(string) (T, bool)) (value T, ok bool) {
	noteSyntax(l.probe, n, want, remedy, parse)
	if n.kind != scalarNode {
		l.mismatch(n, want, remedy)
		return value, false
	}
	text, ok := l.text(n)
	if !ok {
		return value, false
	}
	v, ok := parse(strings.TrimSpace(text))
	if !ok {
		l.mismatch(n, want, remedy)
		return value, false
	}
	return v, true
}

// oneOf reads one of a few words.
func oneOf[T ~string](l *loader, n *node, want string, choices ...T) T {
	var words []string
	for _, c := range choices {
		words = append(words, string(c))
	}
	l.probe.noteWords(n, words)
	choice, _ := parsed(l, n, want, "Write one of "+strings.Join(words, ", ")+".", func(text string) (T, bool) {
		return T(text), slices.Contains(words, text)
	})
	return choice
}

// integer reads a decimal number from low to high.
func (l *loader) integer(n *node, low, high int) (int, bool) {
	l.probe.noteSpan(n, low, high)
	remedy := fmt.Sprintf("Write one from %d to %d.", low, high)
	if high == math.MaxInt {
		remedy = fmt.Sprintf("Write one that is %d or more.", low)
	}
	return parsed(l, n, "a whole number", remedy, func(text string) (int, bool) {
		i, err := strconv.Atoi(text)
		return i, err == nil && low <= i && i <= high
	})
}

// between makes a reader of the numbers from low to high.
func (l *loader) between(low, high int) func(*node) int {
	return func(n *node) int {
		i, _ := l.integer(n, low, high)
		return i
	}
}

func (l *loader) duration(n *node) time.Duration {
	want, remedy := "a duration", fmt.Sprintf("Write one such as 300ms, 2.5s, 5m or 1h30m, above zero and at most %.0fh.", maxDuration.Hours())
	if f, err := strconv.ParseFloat(n.text, 64); err == nil && f > 0 {
		want, remedy = "a duration with a unit", fmt.Sprintf("Write %ss for seconds; the other units are ms, m and h.", n.text)
	}
	d, _ := parsed(l, n, want, remedy, func(text string) (time.Duration, bool) {
		d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		return d, err == nil && 0 < d && d <= maxDuration
	})
	return d
}

func (l *loader) boolean(n *node) bool {
	b, _ := parsed(l, n, "true or false", "Write one of the two.", parseBool)
	return b
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	default:
		return false, false
	}
}
