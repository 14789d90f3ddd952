package suite

import (
	"fmt"
	"regexp"
	"strings"

	"midwatch/internal/lazy"
)

// platformWord holds only what no game would call a thing of its own:
// "android", "windows" and "shell" are ordinary words.
var platformWord = lazy.Regexp(strings.Join([]string{
	// Tools and systems.
	`(?i:\b(?:adb|logcat|dumpsys|uiautomator|xdotool|xvfb|wmctrl|x11|win32|powershell|taskkill|osascript)\b)`,
	`\b(?:am (?:start|force-stop)|pm clear|input (?:tap|swipe|keyevent)) [-\w]`, `\b(?:AndroidRuntime|ActivityManager)\b`,
	// Key codes and keysyms.
	`\b(?:KEYCODE|VK|XK)_\w+`, `\b(?:(?:Control|Shift|Alt|Super|Meta)_[LR]|KP_\w+|Page_(?:Up|Down)|(?:Caps|Num|Scroll)_Lock|XF86\w+)\b`,
	// Paths and programs.
	`\B/(?:sdcard\b|storage/emulated\b|data/(?:data|local|user)/|(?:home|Users)/\w+/|(?:tmp|usr|etc|proc)/)`,
	`\b[A-Za-z]:[\\/]\pL`, `(?i:%(?:(?:local)?appdata|userprofile|temp)%|\b\.(?:exe|dll|apk|dylib|ps1)\b)`,
}, "|"))

var patternEscape = lazy.Regexp(`\\.`)

// keepValues remembers the scalars in a step. The steps inside it keep their own.
func (l *loader) keepValues(e entry) {
	if e.value.kind == scalarNode {
		l.suite.values = append(l.suite.values, e)
	}
	for _, inner := range e.value.entries {
		l.keepValues(inner)
	}
}

// platformWords warns of each platform word, and counts them. Values are read
// as written: ${NAME} is the way to keep such a word out of a case.
func (s *Suite) platformWords(warnings problemSet) int {
	before := len(warnings)
	found := map[string][]string{} // a large suite repeats most of its values
	for _, e := range s.values {
		text := variableUse.ReplaceAllString(e.value.text, "_")
		if e.key.text == "log" || e.key.text == "with" {
			text = patternEscape().ReplaceAllStringFunc(text, unescape)
		}
		words, known := found[text]
		if !known {
			words = platformWord().FindAllString(text, -1)
			found[text] = words
		}
		for _, word := range words {
			warnings.add(e.value.Position, fmt.Sprintf("%q ties this step to one platform", word),
				"Keep such words under `platforms`. In a step, use a neutral name, a pattern that fits every platform, or ${NAME}.")
		}
	}
	return len(warnings) - before
}

// unescape gives the text that an escape in a pattern stands for; a class such as \d parts words.
func unescape(escape string) string {
	if regexp.QuoteMeta(escape[1:]) == escape || escape == `\/` {
		return escape[1:]
	}
	return " "
}
