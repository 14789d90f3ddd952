package cli_test

import (
	"fmt"
	"os"
	"testing"

	"midwatch/internal/device/process"
	"midwatch/internal/testgame/phone"
	"midwatch/internal/testgame/puppet"
)

func TestAPhoneThatRunsFlatEndsItsRun(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	s := scenario{
		stage: stage{
			backEnd: "android: {package: " + phone.Package + "}", game: "start: log ready", limits: "launch: 30s, offline: 1s",
			cases: "cases: [{id: a, steps: [{expect: {log: ready}}]}]",
		},
		status: 1, want: "anchor_matched | anchor_matched",
		says: []string{
			"the battery reached its floor of 20% (30% to 20%, a net drain of", `"held": false`, `"recovered": false`, `"mah": 400`,
			`"celsius": 31.5`, `"memory_bytes": `, `"free_bytes": `, "thermal status: dumpsys said", "3 planned cycles that never began",
		},
	}
	dir := s.write(t)
	p := phone.Start(t, phone.Options{Game: process.Spec{Command: []string{os.Args[0], puppet.Arg, "script.txt", "640x360"}, Dir: dir}})
	p.Answer("dumpsys thermalservice", "Can't find service: thermalservice\n")
	p.Handle("dumpsys battery", func(c phone.Call) int {
		level := 30 - 5*p.Count("am start")
		_, _ = fmt.Fprintf(c.Out, "Current Battery Service state:\n  USB powered: true\n  Charge counter: %d\n"+
			"  status: 2\n  level: %d\n  scale: 100\n  temperature: 315\n", 40000*level, level)
		return 0
	})
	s.judge(t, dir, startWith(t, dir, p.Env(), "run", "--json", "--cycles", "5"))
}

func TestVitalsOfAGameOnThisHost(t *testing.T) {
	t.Parallel()
	const cases = "cases: [{id: a, steps: [{expect: {log: ready}}]}]\n"
	read := []string{`"memory_bytes": `, `"free_bytes": `, "battery, temperature"}
	play(t, []scenario{
		{name: "desktop", stage: stage{backEnd: "desktop", game: "start: log ready", cases: cases}, want: "anchor_matched", says: append([]string{"frame times, battery"}, read...)},
		{
			name: "bridge, with a battery gate", stage: stage{game: "start: log ready", cases: cases + "gates: {battery: {floor: 20}}"},
			status: 3, want: "anchor_matched", says: append([]string{`"held": null`}, read...),
		},
	})
}
