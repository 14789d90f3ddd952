// Package keysym translates between X11's key symbols and midwatch's keys and
// characters. The numbers are those of X11/keysymdef.h.
package keysym

import (
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/jezek/xgb/xproto"

	"midwatch/internal/device"
)

// unicodeBase plus a code point is the symbol of a character beyond Latin-1.
const unicodeBase = 0x01000000

// Keys returns a new table of the symbol of each of [device.Keys].
func Keys() map[device.Key]xproto.Keysym {
	const escape, f1 = 0xff1b, 0xffbe
	keys := map[device.Key]xproto.Keysym{
		device.Back: escape, "escape": escape,
		"enter": 0xff0d, "tab": 0xff09, "backspace": 0xff08, "delete": 0xffff, "insert": 0xff63,
		"home": 0xff50, "left": 0xff51, "up": 0xff52, "right": 0xff53, "down": 0xff54,
		"pageup": 0xff55, "pagedown": 0xff56, "end": 0xff57,
		"shift": 0xffe1, "ctrl": 0xffe3, "alt": 0xffe9,
		"space": ' ', "grave": '`', "minus": '-', "equal": '=', "comma": ',', "period": '.',
		"slash": '/', "backslash": '\\', "semicolon": ';', "apostrophe": '\'',
		"leftbracket": '[', "rightbracket": ']',
	}
	for _, key := range device.Keys() {
		if len(key) == 1 {
			keys[key] = xproto.Keysym(key[0])
		}
	}
	for n := range 12 {
		keys[device.Key("f"+strconv.Itoa(n+1))] = xproto.Keysym(f1 + n)
	}
	return keys
}

// Rune returns the character that a symbol types, if it is a Latin-1 or a
// Unicode symbol.
func Rune(sym xproto.Keysym) (r rune, ok bool) {
	switch {
	case sym <= unicode.MaxLatin1:
		r = rune(sym)
	case sym >= unicodeBase:
		r = rune(sym - unicodeBase)
	}
	return r, utf8.ValidRune(r) && !unicode.IsControl(r)
}
