package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/doctor"
)

func TestCheckTriesPatternsOnALog(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"suite.yaml": `platforms: {pc: {desktop: {command: ./game}}}
secrets: [TOKEN]
log: {format: unity, rpc: '<- (?P<name>\w+)', fatal: PANIC, ignore: ping}
cases:
- id: a
  steps:
  - hold: {target: [1, 1], for: 6s}
  - expect: {rpc: Purchase, with: 'gold=(?P<gold>\d+)', within: 5s}
  - expect: {rpc: Logni, within: 7s}
  - expect: {rpc: Login, with: denied}
  - expect: {log: ping}
  - forbid: {log: 'token=(?P<start>\w{4})'}
`,
		"game.log": "<- Login token=hunter22\r\n\r\n\x1b]0;title\a<- Purchase \x1b[31mgold=90\nping 3\nCrash!!!",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	args := []string{"check", "--set", "TOKEN=hunter22", "--log", "game.log"}
	text := midwatch(t, dir, args...).wantStatus(0).stdout.String()
	wantText(t, text, "game.log has 4 lines", "3 | <- Purchase gold=90", `gold = "90"`, "Names: Login (1), Purchase (1)", "5 | Crash!!!",
		"Never matched:\n  log.fatal /PANIC/", `The log has "Login"`, "Without its `with`, it would match 1 line", "log.ignore hides 1 line",
		"held for 6s, longer than this expect's `within` of 5s", "1 warning")
	asJSON := midwatch(t, dir, append(args, "--json")...).wantStatus(0).stdout.String()
	if strings.Contains(text+asJSON, "hunt") || strings.Contains(text, "\x1b") {
		t.Errorf("a secret or an escape came through:\n%q\n%s", text, asJSON)
	}
	var doc struct {
		Cases []struct{ ID string }
		Log   doctor.Matches
	}
	if err := json.Unmarshal([]byte(asJSON), &doc); err != nil || doc.Cases[0].ID != "a" || doc.Log.Anchors[0].First[0].Groups["gold"] != "90" {
		t.Errorf("--json gave %s, %v", asJSON, err)
	}
	wantText(t, midwatch(t, dir, "check", "--set", "TOKEN=x", "--log", "none.log").wantStatus(2).stderr.String(), "cannot read the log", "none.log")
}
