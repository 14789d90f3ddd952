package suite

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

const emptyMatchRemedy = "Make it need at least one character: look for a stray |, * or ?, or an empty ${NAME}."

// pattern compiles a regular expression, or returns nil.
func (l *loader) pattern(n *node) *regexp.Regexp {
	text, ok := l.expand(n, regexp.QuoteMeta)
	if !ok {
		return nil
	}
	if re := l.patterns[text]; re != nil {
		return re
	}
	re, err := regexp.Compile(text)
	if err != nil {
		message := "this is not a valid pattern"
		if e, ok := errors.AsType[*syntax.Error](err); ok {
			message += ": " + e.Code.String()
			if text == n.text { // else the excerpt could hold a piece of a secret
				message += fmt.Sprintf(" in `%.200s`", e.Expr)
			}
		}
		l.fail(n.Position, message, `Patterns are Go regular expressions, without lookaround. Put \ before any of ( ) [ ] . * + ? that stands for itself.`)
		return nil
	}
	l.patterns[text] = re
	return re
}

// anchorPattern reads a pattern that a verdict rests on. One that needs no
// text would let any line give a PASS.
func (l *loader) anchorPattern(n *node) *regexp.Regexp {
	re := l.pattern(n)
	if re != nil && re.MatchString("") {
		l.fail(n.Position, "the pattern matches empty text, so it tells no line from another", emptyMatchRemedy)
	}
	return re
}

// filters reads patterns that sort lines. They may pick out blank lines, as ^$ does.
func (l *loader) filters(n *node) []*regexp.Regexp {
	var all []*regexp.Regexp
	for _, item := range l.oneOrMore(n) {
		re := l.pattern(item)
		if re != nil && re.MatchString("") && re.MatchString("any line") {
			l.fail(item.Position, "the pattern matches every line", emptyMatchRemedy)
		}
		all = append(all, re)
	}
	return all
}

// namingPattern makes the reader of log.rpc or log.state.
func (l *loader) namingPattern(key string) func(*node) *regexp.Regexp {
	return func(n *node) *regexp.Regexp {
		l.logKeys[key] = true
		re := l.pattern(n)
		if re != nil && re.SubexpIndex("name") < 0 {
			l.fail(n.Position, fmt.Sprintf("log.%s has no group called name", key), `Mark where the name stands in the line, as in '<- (?P<name>\w+)'.`)
		}
		return re
	}
}

// loggedName reads the name of an RPC or a state. It keeps its spelling, since
// the game's log is compared with it byte for byte.
func (l *loader) loggedName(n *node, key string) string {
	if !l.logKeys[key] && !l.blind {
		l.fail(n.Position, fmt.Sprintf("the suite does not say how the game logs its %ss", strings.Replace(key, "rpc", "RPC", 1)),
			fmt.Sprintf("Add a pattern such as `log: {%s: '%[1]s (?P<name>\\w+)'}` to the suite file, or match the line with `log:`.", key))
	}
	return l.filled(n)
}
