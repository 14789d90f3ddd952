package suite

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Secrets are the values that are never stored or printed. The zero value has none.
type Secrets struct {
	names    []string
	forms    []string // longest first
	replacer *strings.Replacer
}

func newSecrets(names, values []string) Secrets {
	s := Secrets{names: names}
	for _, v := range values {
		if v != "" {
			// A value also shows inside a pattern, and inside a quoted string.
			quoted := strconv.Quote(v)
			s.forms = append(s.forms, v, regexp.QuoteMeta(v), quoted[1:len(quoted)-1])
		}
	}
	// One secret may start with another, whose mask would leave the rest showing.
	slices.SortFunc(s.forms, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	s.forms = slices.Compact(s.forms)
	var pairs []string
	for _, form := range s.forms {
		pairs = append(pairs, form, "***")
	}
	s.replacer = strings.NewReplacer(pairs...)
	return s
}

// Has reports whether the named variable holds a secret.
func (s Secrets) Has(name string) bool { return slices.Contains(s.names, name) }

// Any reports whether there is a value to mask.
func (s Secrets) Any() bool { return len(s.forms) > 0 }

// Mask replaces each secret value in text with "***". It is safe for concurrent use.
func (s Secrets) Mask(text string) string {
	if !s.within(text) {
		return text
	}
	return s.replacer.Replace(text)
}

func (s Secrets) within(text string) bool {
	return slices.ContainsFunc(s.forms, func(form string) bool { return strings.Contains(text, form) })
}

func (l *loader) secrets(n *node) {
	for _, item := range l.oneOrMore(n) {
		// The name is taken as written: ${NAME} here would put the value in its place.
		if !wholeVariable.MatchString(item.text) {
			l.fail(item.Position, "a secret is listed by its name alone", "Write `secrets: [PASSWORD]`, and ${PASSWORD} where the value belongs.")
			continue
		}
		// A misspelt name would leave the real one unmasked, so it must be set too.
		value, _ := l.variable(item, item.text)
		l.hide(value, item.text)
		l.hideOnDevices(item.text)
	}
}

// hide makes a secret of a value, and of the variables that it comes from.
func (l *loader) hide(value string, names ...string) {
	l.hidden = append(l.hidden, value)
	l.suite.Secrets = newSecrets(append(l.suite.Secrets.names, names...), l.hidden)
}

// MaskError returns an error's text, with secrets masked, as a new error that wraps nothing. Nil stays nil.
func (s Secrets) MaskError(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(s.Mask(err.Error()))
}
