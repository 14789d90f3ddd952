// Package puppet is a game for tests that does exactly what a script says. A
// script has one rule a line: a trigger, a colon, and effects between semicolons.
//
//	start: log ready; show buy
//	tap buy: after 50ms; log <- Purchase; hide buy
//	tap buy #2: exit 3
//
// The triggers are start, term (SIGTERM), blur, focus, hover NAME, tap NAME, key NAME and
// every DURATION. With #N a rule is for the Nth time alone, counted across
// launches, and replaces the plain rule. effect.go and widget.go list the effects.
// The line "no pings:" makes a window that cannot be probed, and "no widgets:" a
// bridge that refuses to tell of any.
package puppet

import (
	"os"
	"strconv"
	"strings"
)

// A script holds the effects for each trigger.
type script map[string][]string

func parse(text string) script {
	s := script{}
	for line := range strings.Lines(text) {
		if trigger, effects, ok := strings.Cut(line, ":"); ok {
			for effect := range strings.SplitSeq(effects, ";") {
				trigger = strings.TrimSpace(trigger)
				s[trigger] = append(s[trigger], strings.TrimSpace(effect))
			}
		}
	}
	return s
}

// Diary is the file, in the game's folder, that lists each trigger as it happens.
const Diary = "diary.txt"

// effects notes a trigger in the diary and returns what it does this time.
func (s script) effects(trigger string) []string {
	past, _ := os.ReadFile(Diary) // none before the first launch
	n := 1
	for line := range strings.Lines(string(past)) {
		if line == trigger+"\n" {
			n++
		}
	}
	appendLine(Diary, trigger)
	if special, ok := s[trigger+" #"+strconv.Itoa(n)]; ok {
		return special
	}
	return s[trigger]
}

func appendLine(path, line string) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(err)
	_, err = f.WriteString(line + "\n")
	must(err)
	must(f.Close())
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
