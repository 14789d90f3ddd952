package offer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"midwatch/internal/gamelog/tally"
	"midwatch/internal/lazy"
)

const (
	mask        = "***" // stands for a secret in a shown line
	longestText = 240   // of a line, what a pattern covers

	number = `[-\d.]+`
	digits = `[-\d.:,/ ]+` // a time, a date or a list
	ident  = `[\w.-]+`
)

var (
	// value finds what may differ from run to run: a mask, the folders of an
	// absolute path, a date in words, and any word that has a digit.
	value = lazy.Regexp(`\*{3,}|(?:\b[A-Za-z]:|\B)[/\\](?:[^\s/\\"']+[/\\])+` +
		`|\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:\d+ )?)?(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) +\d+|\b[AP]M\b` +
		`|\b[[:xdigit:]]{8}(?:-[[:xdigit:]]{4,12}){4}|\b[a-f]{8,}\b|-?\w*\d\w*(?:(?:[-.:/]|, ?| +)-?\d+\b|[-.:]\d\w*)*`)

	// outcome finds a field that says whether a call went well.
	outcome = lazy.Regexp(`(?i)\b(?:ok|success|succeeded|result|status|ret|rc|(?:ret|err|error|result|status)?_?code|err|errno|error)"?(?:\s*[=:]\s*"?-?\w+| -?\d+\b)|\b[1-5]\d\d OK\b`)
)

// A piece of a line, with the pattern that stands for it.
type piece struct {
	text, pattern string
	fixed         bool
}

// split cuts text into its values and what lies between them.
func split(text string) []piece {
	var pieces []piece
	keep := func(s string) {
		if s != "" {
			pieces = append(pieces, piece{s, literal(s), true})
		}
	}
	done, values := 0, value().FindAllStringIndex(text, -1)
	hex := slices.ContainsFunc(values, func(at []int) bool { return isHex(text[at[0]:at[1]]) })
	for _, at := range values {
		word := text[at[0]:at[1]]
		pattern := general(word, text[:at[0]])
		if pattern == "" {
			continue
		}
		if hex && pattern == number { // it may have letters next time
			pattern = ident
		}
		// Numbers are padded to a width.
		before := text[done:at[0]]
		if strings.HasSuffix(before, "  ") || strings.HasSuffix(before, "[ ") || strings.HasSuffix(before, "[") && pattern == number {
			before, pattern = strings.TrimRight(before, " "), ` *`+pattern
		}
		keep(before)
		pieces, done = append(pieces, piece{text: word, pattern: pattern}), at[1]
	}
	keep(text[done:])
	return pieces
}

// isHex reports whether a word looks like a long hexadecimal number.
func isHex(word string) bool {
	return len(word) >= 6 && strings.Trim(word, "0123456789abcdefABCDEF") == "" && (word[0] == '0' || len(word) >= 8)
}

// literal quotes text. A byte that is not text is matched as U+FFFD.
func literal(text string) string { return regexp.QuoteMeta(string([]rune(text))) }

// general returns the pattern for a value, or "" if it must stay as it is.
func general(word, before string) string {
	only := func(set string) bool { return strings.Trim(word, set) == "" }
	switch last := word[len(word)-1]; {
	case last == '*':
		return `.+`
	case last == '/' || last == '\\':
		if strings.HasSuffix(before, ":") || strings.HasSuffix(before, ":/") { // an address
			return ""
		}
		return `.*[/\\]`
	case word == "AM" || word == "PM":
		return `[AP]M`
	case only("-0123456789") && len(word) <= 6 && isOutcome(before, word):
		return ""
	case only("-0123456789."):
		return number
	case only("-0123456789.:,/ "):
		return digits
	case strings.ContainsAny(word, " :,/"):
		return `[\w.:,/ -]+`
	}
	stem := strings.TrimRight(word, "0123456789")
	named := len(stem) > 2 && !strings.ContainsAny(stem, "0123456789") && strings.Trim(stem, "abcdefABCDEF-") != ""
	switch {
	case tally.Template(word) == word, named && len(word)-len(stem) <= 2 && !strings.HasSuffix(stem, "_"):
		return "" // Texture2D, Level2
	case named:
		return literal(stem) + `\d+`
	}
	return ident
}

// isOutcome reports whether a number is the value of a field such as "code".
func isOutcome(before, word string) bool {
	field := before[max(0, len(before)-20):] + word
	all := outcome().FindAllStringIndex(field, -1)
	return len(all) > 0 && all[len(all)-1][1] == len(field)
}

// outcomeIn returns the pattern for the field of a line that says how a call went, if any.
func outcomeIn(text string) string {
	if field := outcome().FindString(text); field != "" {
		return `\b` + part(field)
	}
	return ""
}

// clip shortens text to what a pattern covers, never within a word.
func clip(text string) (short string, cut bool) {
	if len(text) <= longestText {
		return text, false
	}
	if i := strings.LastIndexAny(text[:longestText], " ,;"); i > longestText/2 {
		return text[:i], true
	}
	end := longestText
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return strings.TrimRight(text[:end], "*"), true
}

func (p piece) worded() bool { return p.fixed && strings.ContainsFunc(p.text, unicode.IsLetter) }

// join returns the pattern of the pieces, or "" if they have too few letters to tell a line by.
func join(pieces []piece) string {
	var pattern strings.Builder
	letters := 0
	for _, p := range pieces {
		pattern.WriteString(p.pattern)
		for _, r := range p.text {
			if p.fixed && unicode.IsLetter(r) {
				letters++
			}
		}
	}
	if letters < 2 {
		return ""
	}
	return pattern.String()
}

// whole returns the pattern for a line. It is tied at both ends, so that
// "saved" takes neither "not saved" nor "saved nothing".
func whole(text string) string {
	trimmed := strings.TrimRightFunc(text, unicode.IsSpace)
	short, cut := clip(trimmed)
	pieces := split(short)
	start := `^`
	for len(pieces) > 0 && !pieces[0].worded() { // the time, mostly
		if strings.ContainsFunc(pieces[0].text, unicode.IsLetter) || strings.Contains(pieces[0].text, mask) {
			start = `^.*`
		} else if start == `^` {
			start = `^\PL*`
		}
		pieces = pieces[1:]
	}
	if start == `^\PL*` && len(pieces) > 0 {
		pieces[0].pattern = literal(strings.TrimLeft(pieces[0].text, " ]"))
	}
	pattern := join(pieces)
	switch {
	case pattern == "":
		return ""
	case cut:
		if late := outcomeIn(trimmed[len(short):]); late != "" {
			pattern += `.*` + late
		}
		return start + pattern
	case trimmed != text:
		return start + pattern + `\s*$`
	}
	return start + pattern + `$`
}

// part returns the pattern for some fields of a line.
func part(text string) string {
	text, cut := clip(strings.TrimSpace(text))
	pieces := split(text)
	pattern := join(pieces)
	if pattern != "" && pieces[len(pieces)-1].fixed && isWord(text[len(text)-1]) && !cut {
		pattern += `\b`
	}
	return pattern
}

func isWord(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// wordsOf returns a line's words, without its values.
func wordsOf(text string) []string {
	text, _ = clip(text)
	var words []string
	for _, p := range split(text) {
		if p.fixed {
			words = append(words, strings.FieldsFunc(p.text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })...)
		}
	}
	return words
}
