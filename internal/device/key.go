package device

import (
	"strconv"
	"strings"
)

// A Key is the name of a key, the same on every platform.
type Key string

// Back leaves a screen: the Back button of a phone, Escape on a desktop.
const Back Key = "back"

// Keys lists every key. Each back end can press them all.
func Keys() []Key {
	var keys []Key
	for name := range strings.FieldsSeq(`back escape enter tab space backspace delete insert
		up down left right home end pageup pagedown shift ctrl alt
		grave minus equal comma period slash backslash semicolon apostrophe leftbracket rightbracket`) {
		keys = append(keys, Key(name))
	}
	for _, c := range "abcdefghijklmnopqrstuvwxyz0123456789" {
		keys = append(keys, Key(c))
	}
	for n := 1; n <= 12; n++ {
		keys = append(keys, Key("f"+strconv.Itoa(n)))
	}
	return keys
}
