package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const variableName = `[\pL_][\pL\pM\pN_]*`

var (
	wholeVariable = regexp.MustCompile(`^` + variableName + `$`)
	variableUse   = regexp.MustCompile(`\$\{(` + variableName + `)\}`)
	// An escape, a use, or an opening that is neither.
	variableSyntax = regexp.MustCompile(`\$\$\{|\$\{(?:` + variableName + `\})?`)
)

// YAML ends an unquoted value at a brace when it stands inside brackets, as in
// [${GAME}, -windowed]. While the file is parsed, two of Unicode's
// noncharacters stand in for a variable's braces, which keeps every column.
const hiddenOpen, hiddenClose = "\uFDD0", "\uFDD1"

// HideBraces readies a file's text for a YAML parser, and keeps every line and column.
func HideBraces(text string) string {
	return variableUse.ReplaceAllString(text, "$$"+hiddenOpen+"${1}"+hiddenClose)
}

// ShowBraces undoes [HideBraces] in a parsed value.
func ShowBraces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, hiddenOpen, "{"), hiddenClose, "}")
}

// expand returns a scalar with each ${NAME} replaced by quote(value), and
// whether that worked.
func (l *loader) expand(n *node, quote func(string) string) (string, bool) {
	l.probe.noteText(n)
	if n.kind != scalarNode {
		l.mismatch(n, "a single value", "If it is text that holds brackets or a colon, put it in 'single quotes'.")
		return "", false
	}
	if !strings.Contains(n.text, "${") {
		return n.text, true
	}
	ok := true
	text := variableSyntax.ReplaceAllStringFunc(n.text, func(use string) string {
		switch use {
		case "$${":
			return quote("${")
		case "${":
			l.fail(n.Position, "${ is not followed by a name and }", "Write ${NAME} with letters, digits and _, or $${ for the two characters themselves.")
			ok = false
			return ""
		default:
			value, set := l.variable(n, use[2:len(use)-1])
			ok = ok && set
			return quote(value)
		}
	})
	return text, ok
}

func (l *loader) variable(n *node, name string) (string, bool) {
	if value, given := l.call.values[name]; given {
		if !l.spend(len(value)) {
			return "", false
		}
		return value, true
	}
	value, set := l.lookup(name)
	if !set && l.deferred != nil {
		if l.deferred[n.Position] = true; !slices.Contains(l.suite.Unset, name) {
			l.suite.Unset = append(l.suite.Unset, name)
		}
		return "${" + name + "}", true
	}
	if !set {
		l.fail(n.Position, fmt.Sprintf("${%s} is not set", name), l.unsetRemedy(name))
	}
	return value, set
}

// IsVariableName reports whether a name can stand in ${NAME}.
func IsVariableName(name string) bool { return wholeVariable.MatchString(name) }
