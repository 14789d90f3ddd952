package suite

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"midwatch/internal/device/android"
)

// Android runs a package on a phone.
type Android struct {
	android.Config
	Install string // the absolute path of an APK, or empty
}

// Logcat names the game's lines in a phone's log.
const Logcat = "logcat"

var (
	packageName  = regexp.MustCompile(`^[A-Za-z]\w*(\.[A-Za-z]\w*)+$`)
	activityName = regexp.MustCompile(`^[\w.$]+$`)
)

// IsPackage reports whether a suite takes the name for a package's.
func IsPackage(name string) bool { return packageName.MatchString(name) }

func (l *loader) android(n *node) *Android {
	a := &Android{}
	named := func(re *regexp.Regexp, what, remedy string) func(*node) string {
		return func(n *node) string {
			name := l.filled(n)
			if name != "" && !re.MatchString(name) {
				l.mismatch(n, what, remedy)
			}
			return name
		}
	}
	l.fields(n, "android",
		field{"package", required, into(&a.Package, named(packageName, "a package's name", "Write it as `adb shell pm list packages` shows it, such as com.example.game."))},
		field{"activity", optional, into(&a.Activity, named(activityName, "an activity's class", "Write it without the package and its slash, such as .MainActivity."))},
		// The file need not exist: it may be built later, or on another host.
		field{"install", optional, func(n *node) { a.Install = l.locate(l.filled(n)) }},
		field{"reboot", optional, into(&a.Reboot, l.boolean)},
	)
	return a
}

func (l *loader) phoneLog(n *node) string {
	name := l.filled(n)
	switch {
	case name == "":
	case strings.EqualFold(name, Logcat):
		return Output
	case path.IsAbs(name):
		return path.Clean(name)
	default:
		l.fail(n.Position, fmt.Sprintf("a phone has no log %s", n), "Write `logcat`, or a file's whole path on the phone, such as /sdcard/Android/data/PACKAGE/files/game.log.")
	}
	return ""
}

// typable reports text that one of the suite's platforms cannot type.
func (l *loader) typable(n *node, text string) {
	phone := slices.IndexFunc(l.suite.Platforms, func(p Platform) bool { return p.Android != nil && l.scope.covers(p.Name) })
	if phone >= 0 && strings.ContainsFunc(text, func(r rune) bool { return !android.CanType(r) }) {
		l.fail(n.Position, fmt.Sprintf("platform %s cannot type this text: without an app installed on it, a phone takes only ASCII", l.suite.Platforms[phone].Name),
			"Use plain letters, digits and punctuation, or move the case to a suite with no phone.")
	}
}
