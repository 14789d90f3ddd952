package doctor

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"midwatch/internal/device"
	"midwatch/internal/gamelog"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
)

const (
	unreadRemedy = "Anchors in this log cannot be seen: mend that, or have the game log elsewhere and name that place under `logs`."
	// farewell is how many lines a game may well write as it ends.
	farewell = 2
)

// logs grades each log by what it held while the game ran, and in the end.
func (t *trial) logs(live, all hearing) {
	for _, log := range t.Rig.Logs {
		why := all.unreadable[log.Name()]
		if why != "" {
			t.add("log", device.Fault, why, unreadRemedy)
		}
		if _, files := log.(*gamelog.FileLog); !files {
			t.log(log.Name(), live.lines[log.Name()], all.lines[log.Name()], why)
			continue
		}
		for _, pattern := range t.Platform.Logs {
			if pattern != suite.Output {
				t.log(pattern, live.inFiles(pattern), all.inFiles(pattern), why)
			}
		}
	}
	if live.gap != "" {
		t.add("log", device.Warning, "lines may have been lost: "+live.gap, "A case that such a gap falls in cannot be judged, so mend its cause.")
	}
	t.pattern("log.rpc", t.Suite.Log.RPC, all.rpc, all)
	t.pattern("log.state", t.Suite.Log.State, all.state, all)
}

func lines(n int) string { return prose.Count(n, "line", "lines") }

func (t *trial) log(name string, live, all int, unreadable string) {
	unbuffer, late := t.Suite.Log.Format.Unbuffer(), all-live
	switch {
	case all == 0 && unreadable != "":
	case all == 0:
		t.add("log", device.Warning, name+": no line came", "If the game should have logged by its first screen, it holds lines back or logs elsewhere. "+unbuffer)
	case live == 0 && late > farewell:
		t.add("log", device.Fault, fmt.Sprintf("%s is buffered: %s came, and only when the game ended", name, lines(late)), unbuffer)
	case live == 0 || late > max(live, farewell):
		t.add("log", device.Warning, fmt.Sprintf("%s may be buffered: %s came while the game ran, and %d when it ended", name, lines(live), late), unbuffer)
	default:
		t.ok("log", "%s: %s came while the game ran", name, lines(live))
	}
}

// inFiles counts the lines of the files that one of a platform's logs names.
func (h hearing) inFiles(pattern string) (n int) {
	pattern = path.Clean(strings.TrimPrefix(filepath.ToSlash(pattern), "~/")) // only the rig knows the home folder
	depth := strings.Count(pattern, "/") + 1
	for source, count := range h.lines {
		parts := strings.Split(filepath.ToSlash(source), "/")
		tail := strings.Join(parts[max(0, len(parts)-depth):], "/")
		if matched, _ := path.Match(pattern, tail); len(parts) > 1 && (matched || tail == pattern) {
			n += count
		}
	}
	return n
}

func (t *trial) pattern(name string, re *regexp.Regexp, matched int, h hearing) {
	switch {
	case re == nil:
	case matched > 0:
		t.ok(name, "matched %s", lines(matched))
	default:
		t.add(name, device.Warning, "matched no line"+strings.Replace(h.lastWords(), "its last line", "the game's last", 1),
			"If the game logs one before any input, mend the pattern. If not, run one case to try it.")
	}
}
