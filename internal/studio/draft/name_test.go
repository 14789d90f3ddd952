package draft

import "testing"

func TestAnUntitledCaseIsNamedForItsLastExpect(t *testing.T) {
	f := open(t, files{"suite.yaml": head + first})
	for value, want := range map[string]string{"ClaimMail": "claim-mail", `^cmd: [\w.-]+ \(CmdPause\)$`: "cmd-pause", "first": "first-2",
		`^sold gem, gold is [-\d.]+$`: "sold-gem"} {
		d := &Draft{Steps: []Step{{Verb: Expect, Anchor: Anchor{Value: "Login"}}, {Verb: Expect, Anchor: Anchor{Value: value}}, {Verb: Key, Text: "a"}}}
		if got := f.CaseID(d, ""); got != want {
			t.Errorf("%s gives the id %q, want %q", value, got, want)
		}
	}
}
