package suite

import (
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/device"
)

// keyNames maps each way to write a key, in lower case and without
// separators, to the key.
func keyNames() map[string]device.Key {
	names := map[string]device.Key{
		"return": "enter", "esc": "escape", "del": "delete", "ins": "insert", "spacebar": "space", "control": "ctrl",
		"pgup": "pageup", "pgdn": "pagedown", "arrowup": "up", "arrowdown": "down", "arrowleft": "left", "arrowright": "right",
		"backtick": "grave", "backquote": "grave", "equals": "equal", "dot": "period",
		"`": "grave", "-": "minus", "=": "equal", ",": "comma", ".": "period", "/": "slash", `\`: "backslash",
		";": "semicolon", "'": "apostrophe", "[": "leftbracket", "]": "rightbracket",
	}
	for _, key := range device.Keys() {
		names[string(key)] = key
	}
	return names
}

// chord reads a key's name, or several joined by +.
func (l *loader) chord(n *node) []device.Key {
	text := l.filled(n)
	if text == "" {
		return nil
	}
	var keys []device.Key
	for part := range strings.SplitSeq(text, "+") {
		name := strings.ToLower(strings.TrimSpace(part))
		if len(name) > 1 {
			name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("_- ", r) }), "")
		}
		key, known := l.keys[name]
		switch {
		case !known:
			var names []string
			for _, key := range device.Keys() {
				names = append(names, string(key))
			}
			l.fail(n.Position, fmt.Sprintf("unknown key name in %s", n), suggest(strings.TrimPrefix(name, "keycode"), slices.Values(names))+
				"Keys are named like back, enter, f5 or a, and joined like ctrl+q. To enter text, use `type`.")
			return nil
		case slices.Contains(keys, key):
			l.fail(n.Position, fmt.Sprintf("%s presses one key twice at once", n), "Write a step for each press.")
		default:
			keys = append(keys, key)
		}
	}
	return keys
}
