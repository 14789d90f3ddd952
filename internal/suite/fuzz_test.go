package suite

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// FuzzLoad holds any file to a suite that can be used, or to problems that say where and what to do.
func FuzzLoad(f *testing.F) {
	for _, seed := range []string{
		withSteps("tap: start\nsee: {target: start, within: 2s}\nwait: 1s\nkey: ctrl+a\ntype: 'é ${N}'\ntap: [10, 20]"),
		withSteps("expect: {log: 'gold (?P<gold>\\d+)', check: gold > 1}\nforbid: {rpc: Buy}\nrepeat: {times: 3, steps: [{tap: start}]}"),
		head + "secrets: [PASSWORD]\nroutines: {in: [{type: '${PASSWORD}'}]}\ncases: [&a {id: a, steps: [do: in]}, {<<: *a, id: b}]\n",
		head + "cases: &a [*a]\n---\n- \"\\q",
		"\xff\xfea\x00:\x00",
	} {
		f.Add(seed)
	}
	examples, dir := documentedSuites(f)
	for _, example := range examples {
		f.Add(example)
	}
	for _, example := range yamlExamples(f) {
		if !strings.Contains(example, "platforms:") {
			example = head + example
		}
		f.Add(example)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := outcomeOf(t, dir, text)
		if utf8.ValidString(text) && !strings.ContainsAny(text, "\r\uFEFF") {
			same(t, got, outcomeOf(t, dir, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n")))
		}
	})
}

// outcomeOf loads a suite file, checks what must always hold, and describes the result.
func outcomeOf(t *testing.T, dir, text string) string {
	t.Helper()
	write(t, dir, files{"suite.yaml": text})
	s, err := Load(dir, options())
	ps, refused := errors.AsType[Problems](err)
	described := ""
	switch {
	case err == nil:
		ps, described = s.Review().Warnings, s.Hash
		for _, p := range s.Platforms {
			described += fmt.Sprint(s.Fingerprint(p.Name))
		}
	case !refused || len(ps) == 0:
		t.Fatalf("refused without a problem: %v", err)
	}
	for _, p := range ps {
		if p.File == "" || p.Message == "" || p.Remedy == "" || strings.Contains(p.Message, "%!") && !strings.Contains(text, "%") {
			t.Errorf("incomplete: %#v", p)
		}
		if shown := p.String(); strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Errorf("not safe for a terminal: %q", shown)
		}
	}
	return described + ps.Error()
}
