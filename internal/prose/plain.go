package prose

import (
	"regexp"
	"strings"
	"unicode"
)

// Plain replaces the characters that would steer a terminal.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// OneLine is [Plain] on one line, as for the cell of a table.
func OneLine(text string) string { return strings.Join(strings.Fields(Plain(text)), " ") }

var bareWord = regexp.MustCompile(`^[\w./:=+-]+$`)

// ShellWord quotes for a POSIX shell. PowerShell reads it alike, unless the word holds a quote.
func ShellWord(word string) string {
	if bareWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(Plain(word), "'", `'\''`) + "'"
}

// ShellLine quotes the words of a command.
func ShellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = ShellWord(word)
	}
	return strings.Join(quoted, " ")
}
