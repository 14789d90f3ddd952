package android

import (
	"fmt"
	"strconv"

	"midwatch/internal/device"
)

// keyCodes holds the numbers of KeyEvent, apart from those in a run.
var keyCodes = map[device.Key]int{
	device.Back: 4, "escape": 111, "enter": 66, "tab": 61, "space": 62, "backspace": 67, "delete": 112, "insert": 124,
	"up": 19, "down": 20, "left": 21, "right": 22, "home": 122, "end": 123, "pageup": 92, "pagedown": 93,
	"shift": 59, "ctrl": 113, "alt": 57,
	"grave": 68, "minus": 69, "equal": 70, "comma": 55, "period": 56, "slash": 76, "backslash": 73,
	"semicolon": 74, "apostrophe": 75, "leftbracket": 71, "rightbracket": 72,
}

// KeyCode returns Android's number for a key.
func KeyCode(key device.Key) int {
	const zero, a, f1 = 7, 29, 131
	if code, ok := keyCodes[key]; ok {
		return code
	}
	if n, err := strconv.Atoi(string(key[1:])); err == nil {
		return f1 + n - 1
	}
	if key[0] >= 'a' {
		return a + int(key[0]-'a')
	}
	return zero + int(key[0]-'0')
}

// keyCommand returns the arguments of `input` for a keystroke. Older phones
// press and release at once, and are refused a key that must be held.
func keyCommand(k device.Keystroke, api int) ([]string, error) {
	words, hold, since, version := []string{"keyevent"}, "--duration", android15, 15
	if len(k.Keys) > 1 {
		if words, hold, since, version = []string{"keycombination"}, "-t", android13, 13; api < android12 {
			return nil, fmt.Errorf("%w: pressing keys together needs Android 12; use a newer phone for this case", device.ErrRefused)
		}
	}
	if api >= since {
		words = append(words, hold, milliseconds(k.For))
	} else if k.For > Press {
		return nil, fmt.Errorf("%w: holding this key needs Android %d; use a newer phone for this case", device.ErrRefused, version)
	}
	for _, key := range k.Keys {
		words = append(words, strconv.Itoa(KeyCode(key)))
	}
	return words, nil
}
