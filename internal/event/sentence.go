package event

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sentence gives an error's text a capital and a full stop.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
