package cli_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/device"
)

const buyOnce = `cases: [{id: buy, steps: [{tap: buy}, {expect: {rpc: Purchase}}]}]`

// wantFindings checks what doctor --json found. Each of want is a grade and a
// name, a colon, and a part of the text. There may be no other fault or warning.
func (c *call) wantFindings(want ...string) {
	c.tb.Helper()
	var doc struct {
		OK       bool
		Findings []device.Finding
	}
	if err := json.Unmarshal(c.stdout.Bytes(), &doc); err != nil {
		c.tb.Fatalf("%v\n%s", err, c.stderr.String())
	}
	status := 0
	for _, f := range doc.Findings {
		n := len(want)
		want = slices.DeleteFunc(slices.Clone(want), func(w string) bool {
			head, part, _ := strings.Cut(w, ": ")
			return head == fmt.Sprint(f.Grade, " ", f.Name) && strings.Contains(f.Seen+" "+f.Remedy, part)
		})
		if f.Grade == device.Fault {
			status = 1
		}
		if (f.Grade == device.Fault || f.Grade == device.Warning) && (len(want) == n || f.Remedy == "") {
			c.tb.Errorf("unexpected, or with no remedy: %+v", f)
		}
	}
	if c.wantStatus(status); len(want) > 0 || doc.OK != (status == 0) {
		c.tb.Errorf("ok is %v, and these are missing: %q\n%s", doc.OK, want, c.stderr.String())
	}
	c.tb.Log(c.stderr.String())
}

// ailing writes a stage whose game begins well, and then does more.
func ailing(tb testing.TB, s stage) string {
	s.needs(tb)
	s.game = "start: log <- Login; log state Lobby; show buy\n" + s.game
	s.cases, s.limits = buyOnce+"\n"+s.cases, "react: 2s, stall: 500ms, launch: 4s"
	return s.write(tb)
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	const file = "logs: [output, game.log]"
	for name, c := range map[string]struct {
		stage
		want []string
	}{
		"well":           {stage{}, []string{"ok first screen: buy", "ok log: 2 lines", "ok log.rpc", "ok idle motion: answers probes", "ok picture: 640x360"}},
		"blank":          {stage{game: "start: black"}, []string{"fault first screen: blank", "fault picture: one colour"}},
		"turned":         {stage{cases: "screen: 360x640"}, []string{"fault picture: other way up"}},
		"another shape":  {stage{cases: "screen: 480x360"}, []string{"warning picture: another shape"}},
		"popup":          {stage{game: "start: veil bag", cases: "popups: [{see: bag, steps: [{tap: bag}]}]"}, []string{"not checked first screen: popup bag"}},
		"no start":       {stage{game: "start: exit 3"}, []string{"fault launch: status 3"}},
		"crash":          {stage{game: "start: after 500ms; signal 9"}, []string{"fault staying up: SIGKILL", "not checked logs"}},
		"fatal line":     {stage{game: "start: after 500ms; log FATAL oops"}, []string{"fault staying up: FATAL oops"}},
		"missing file":   {stage{platform: file}, []string{"ok log: output", "fault log: no file matches"}},
		"file":           {stage{game: "start: file game.log a", platform: "logs: [output, '*.log']"}, []string{"ok log: *.log: 1 line"}},
		"failing hook":   {stage{platform: "hooks: {before_cycle: [sh, -c, 'exit 4']}"}, []string{"fault before_cycle: 4", "not checked game"}},
		"still and deaf": {stage{game: "no pings:", backEnd: "desktop"}, []string{"warning idle motion: limits.stall"}},
		"deaf but moves": {stage{game: "no pings:\nstart: spin", backEnd: "desktop"}, []string{"ok idle motion: moves by itself"}},
		"buffered": {
			stage{game: "term: file game.log a; file game.log b; file game.log c; exit 0", platform: file, backEnd: "desktop"},
			[]string{"ok log: output", "fault log: flush its log"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			midwatch(t, ailing(t, c.stage), "doctor", "--json").wantFindings(c.want...)
		})
	}
}

func TestDoctorShowsTheGamesTextSafely(t *testing.T) {
	t.Parallel()
	dir := stage{game: "start: show buy; log key hunter2 \a\u202e", cases: "secrets: [KEY]\n" + buyOnce, limits: "stall: 500ms"}.write(t)
	c := midwatch(t, dir, "doctor", "--json", "--set", "KEY=hunter2")
	c.wantFindings("warning log.rpc: key ***", "warning log.state: matched no line")
	if all := c.stdout.String() + c.stderr.String(); strings.Contains(all, "hunter2") || strings.ContainsAny(all, "\a\u202e") {
		t.Errorf("unsafe text in %q", all)
	}
}

func TestDoctorRefusesBadArguments(t *testing.T) {
	t.Parallel()
	dir := ailing(t, stage{})
	for _, args := range []string{"doctor nowhere", "doctor --platform other", "doctor --device R58", "doctor --set x"} {
		midwatch(t, dir, strings.Fields(args)...).wantStatus(2)
	}
}
