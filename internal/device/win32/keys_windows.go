package win32

import (
	"strconv"
	"strings"

	"midwatch/internal/device"
)

// A VirtualKey is a key's meaning, whatever its place on the keyboard.
type VirtualKey uint16

// Extended reports whether the key's scan code needs the prefix that tells it
// from its twin on the number pad: the arrows and the block above them.
func (k VirtualKey) Extended() bool { return k >= 0x21 && k <= 0x2e }

// Keys returns a new table of the virtual key of each of [device.Keys].
func Keys() map[device.Key]VirtualKey {
	const escape, f1 = 0x1b, 0x70
	keys := map[device.Key]VirtualKey{
		device.Back: escape, "escape": escape,
		"backspace": 0x08, "tab": 0x09, "enter": 0x0d, "shift": 0x10, "ctrl": 0x11, "alt": 0x12, "space": 0x20,
		"pageup": 0x21, "pagedown": 0x22, "end": 0x23, "home": 0x24,
		"left": 0x25, "up": 0x26, "right": 0x27, "down": 0x28, "insert": 0x2d, "delete": 0x2e,
		"semicolon": 0xba, "equal": 0xbb, "comma": 0xbc, "minus": 0xbd, "period": 0xbe, "slash": 0xbf, "grave": 0xc0,
		"leftbracket": 0xdb, "backslash": 0xdc, "rightbracket": 0xdd, "apostrophe": 0xde,
	}
	for _, key := range device.Keys() {
		if len(key) == 1 {
			keys[key] = VirtualKey(strings.ToUpper(string(key))[0])
		}
	}
	for n := range 12 {
		keys[device.Key("f"+strconv.Itoa(n+1))] = VirtualKey(f1 + n)
	}
	return keys
}
