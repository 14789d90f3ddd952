package offer

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/lazy"
)

const (
	mostContext = 6 // tokens before a name
	mostOthers  = 1000
)

var (
	token     = lazy.Regexp(`\*{3,}|[\pL\pN_]+(?:[./][\pL\pN_]+)*|\s+|[^\pL\pN_\s*]+|\*`)
	plainName = lazy.Regexp(`^\w+$`)
	arrow     = lazy.Regexp(`(?:[-=]>|\bto|→)\s*['"\[]?$`)
	opener    = lazy.Regexp(`(?i)(?:<-|<=|<<|\b(?:rpc|recv|received|response|reply|state|scene|screen|entered|entering|name|method|cmd|msg)\b(?: (?:is|now|changed|to))*)[\s:='"\[]*$`)
)

// Pattern proposes a log.rpc or log.state for the picked lines, as they were
// shown. It finds a name in each of them, and in as few lines of other forms as it can.
func Pattern(picked, others []string) (*regexp.Regexp, error) {
	if len(picked) == 0 {
		return nil, errors.New("no line is picked; pick one that has the name in it")
	}
	others = others[max(0, len(others)-mostOthers):]
	first, _ := clip(picked[0])
	tokens := token().FindAllString(first, -1)
	var best *regexp.Regexp
	var bestScore int
	for i, name := range tokens {
		if i == 0 || !strings.ContainsFunc(name, unicode.IsLetter) && !plainName().MatchString(name) {
			continue
		}
		re := naming(tokens, i, picked)
		if re == nil {
			continue
		}
		score := likeness(tokens, i)
		if len(names(re, picked)) > 1 {
			score += 6
		}
		if len(names(re, others)) > 1 {
			score++
		}
		if best == nil || score > bestScore {
			best, bestScore = re, score
		}
	}
	if best == nil {
		return nil, errors.New("these lines have no words in common before a name; pick lines of one form, such as two replies from the server")
	}
	return best, nil
}

// likeness says how much the token at i looks like a name, where it stands.
func likeness(tokens []string, i int) (score int) {
	name, before := tokens[i], strings.Join(tokens[:i], "")
	if opener().MatchString(before) && !opener().MatchString(name) {
		score += 5
	}
	if loosen(tokens[max(0, i-mostContext):i], `\w+`) != nil {
		score += 7
	}
	switch first := rune(name[0]); {
	case first >= '0' && first <= '9':
		score -= 3
	case first >= 'A' && first <= 'Z' && strings.ToUpper(name) != name:
		score += 4
	}
	return score
}

// naming returns the pattern that takes the token at i for the name, with as
// much before it as all the picked lines share; or nil.
func naming(tokens []string, i int, picked []string) *regexp.Regexp {
	fits := func(re *regexp.Regexp) bool {
		return re != nil && nameIn(re, picked[0]) == tokens[i] && !slices.ContainsFunc(picked, func(s string) bool { return nameIn(re, s) == "" })
	}
	group := `\w+`
	if !plainName().MatchString(tokens[i]) {
		group = `[\pL\pN_./]+`
	}
	start := max(0, i-mostContext)
	if re := loosen(tokens[start:i], group); fits(re) {
		return re
	}
	for ; start > 0; start-- { // past values, to a word
		if _, telling := contextOf(tokens[start:i]); telling {
			break
		}
	}
	for from := start; from < i; from++ {
		context, telling := contextOf(tokens[from:i])
		if re := compile(context + `(?P<name>` + group + `)`); telling && fits(re) {
			return re
		}
	}
	return nil
}

// loosen returns the pattern for "state A -> B" that takes any A, or nil if the context has another form.
func loosen(context []string, group string) *regexp.Regexp {
	n := len(context)
	if n < 6 || !arrow().MatchString(strings.Join(context, "")) || !strings.ContainsFunc(context[n-4], unicode.IsLetter) {
		return nil
	}
	before, telling := contextOf(context[:n-4])
	if !telling {
		return nil
	}
	return compile(before + group + literal(strings.Join(context[n-3:], "")) + `(?P<name>` + group + `)`)
}

// contextOf returns the pattern for the tokens before a name, and whether it tells one line from another.
func contextOf(tokens []string) (pattern string, telling bool) {
	text := strings.TrimLeft(strings.Join(tokens, ""), " ]")
	pieces := split(text)
	for len(pieces) > 0 && !pieces[0].fixed {
		pieces = pieces[1:]
	}
	for _, p := range pieces {
		pattern += p.pattern
		telling = telling || p.worded() || p.fixed && strings.ContainsAny(p.text, "<>")
	}
	return pattern, telling
}

func nameIn(re *regexp.Regexp, text string) string {
	return gamelog.Rules{RPC: re}.Classify(event.Line{Text: text}).RPC
}

func names(re *regexp.Regexp, lines []string) map[string]bool {
	found := map[string]bool{}
	for _, line := range lines {
		if name := nameIn(re, line); name != "" {
			found[name] = true
		}
	}
	return found
}
