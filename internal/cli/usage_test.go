package cli_test

import (
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"

	"midwatch/internal/cli"
)

// typed runs a command line that starts nothing, inside this process.
func typed(tb testing.TB, args ...string) *call {
	c := &call{tb: tb}
	c.status = cli.Main(args, &c.stdout, &c.stderr)
	return c
}

func TestEveryCommandExplainsItself(t *testing.T) {
	t.Chdir(t.TempDir())
	queue := []*cobra.Command{cli.RootCommand(io.Discard, io.Discard)}
	for i := 0; i < len(queue); i++ {
		cmd := queue[i]
		queue = append(queue, cmd.Commands()...)
		t.Run(cmd.CommandPath(), func(t *testing.T) {
			path := strings.Fields(cmd.CommandPath())[1:]
			with := func(args ...string) *call { return typed(t, slices.Concat(path, args)...) }
			wantText(t, with("--help").wantStatus(0).stdout.String(), "Examples:\n"+cmd.Example, cmd.CommandPath())
			if cmd.Short == "" || !strings.Contains(cmd.Example, cmd.CommandPath()) {
				t.Errorf("the summary is %q and the example %q", cmd.Short, cmd.Example)
			}
			for _, line := range regexp.MustCompile(`midwatch ([^\n&|>)]+)`).FindAllStringSubmatch(cmd.Example, -1) {
				if err := parseExample(line[1]); err != nil {
					t.Errorf("the example %q: %v", line[0], err)
				}
			}
			wantText(t, with("--hlep").wantStatus(2).stderr.String(), "did you mean --help?")
			wantText(t, with("--no-such-flag", "--json").wantStatus(2).refusal(), "unknown flag: --no-such-flag")
			if !strings.Contains(cmd.Use, "FILE...") {
				if said := with("a", "b", "c").wantStatus(2).stderr.String(); !regexp.MustCompile("`midwatch|Example: ").MatchString(said) {
					t.Errorf("extra arguments get no command to try: %s", said)
				}
			}
			if strings.Contains(cmd.Use, "[SUITE]") {
				args := []string{"nowhere", "--json"}
				if cmd.Name() == "prune" {
					args = append(args, "--keep=1")
				}
				wantText(t, with(args...).wantStatus(2).refusal(), "name a suite's folder")
			}
		})
	}
}

// parseExample takes a command line as far as it goes without running.
func parseExample(line string) error {
	words, err := shellwords.Parse(line)
	if err != nil {
		return err
	}
	cmd, rest, err := cli.RootCommand(io.Discard, io.Discard).Find(words)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	if err != nil {
		return err
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

// refusal returns the one error in a call's JSON document.
func (c *call) refusal() string {
	c.tb.Helper()
	doc := struct {
		OK     bool
		Errors []struct{ Message string }
	}{OK: true}
	if err := json.Unmarshal(c.stdout.Bytes(), &doc); err != nil || doc.OK || len(doc.Errors) != 1 {
		c.tb.Fatalf("not one document with one error (%v):\n%s", err, c.stdout.String())
	}
	return doc.Errors[0].Message
}

func TestUsageErrorsNameTheRemedy(t *testing.T) {
	t.Chdir(t.TempDir())
	for args, want := range map[string]string{
		"rnu":                         "did you mean `midwatch run`?",
		"lab srve":                    "did you mean `midwatch lab serve`?",
		"help lab srve":               "did you mean `midwatch lab serve`?",
		"completion tcsh-or-so":       "takes bash, fish, powershell, zsh",
		"find a.png":                  "give SCREENSHOT\nUsage:   midwatch find IMAGE SCREENSHOT",
		"run a b":                     "quote a path that has spaces",
		"run -cycles 2":               "did you mean --cycles?",
		"run --cycles many":           "give a whole number",
		"run --for 2d":                "such as 90s or 1h30m",
		"run --case":                  "as in --case ID",
		"report --json --format html": "--format and --json cannot go together",
		"warnings none.log":           "check the path",
	} {
		wantText(t, typed(t, strings.Fields(args)...).wantStatus(2).stderr.String(), want)
	}
	if said := typed(t, "run", ".", "--set", "A=b", "TOKEN=hunter2").wantStatus(2).stderr.String(); strings.Contains(said, "hunter2") {
		t.Errorf("a stray value was repeated: %s", said)
	}
	wantText(t, typed(t, "init", "new", "--json", "--", "./no-game").wantStatus(1).refusal(), "no suite was written")
}

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("MIDWATCH_DATA", "")
	// Its variable is not set, its image is missing, and a key is misspelt.
	writeFile(t, "s", "suite.yaml", `
platforms: {pc: {desktop: {command: ["${UNSET}"]}}, phone: {android: {package: a.b}}}
screens: {lobby: {see: start}}
devices: {pc-2: {name: Second}}
cases:
  - {id: buy, title: Buying, tags: [shop, smoke, "$(date)"], steps: [{tap: buy}]}
  - {id: bag, tags: [shop], stpes: []}`)
	writeFile(t, "broken", "suite.yaml", "cases: [")
	writeFile(t, "s", ".midwatch/runs/20260101-190000/result.json", "")
	writeFile(t, "s", ".midwatch/runs/20260102-190000/result.json", "")
	const names, folders, extensions = ":36", ":16", ":8" // cobra's directives
	for line, want := range map[string]string{
		"run ":                         folders,
		"run s --data ":                folders,
		"history prune --data ":        folders,
		"run s --case ":                "buy Buying bag " + names,
		"diagnose s bu":                "buy Buying " + names,
		"run s --tag ":                 "shop smoke " + names,
		"doctor s --platform ph":       "phone " + names,
		"run s --device ":              "pc-2 all " + names,
		"widgets s --at ":              "lobby " + names,
		"run broken --case ":           names,
		"run nowhere --platform ":      names,
		"report --format m":            "markdown " + names,
		"warnings --format un":         "unity unreal " + names,
		"report --data s/.midwatch 20": "20260102-190000 20260101-190000 " + names,
		"report --data s/.midwatch s":  folders,
		"run s --failed-in ":           "last 20260102-190000 20260101-190000 " + names,
		"approve s --run 20260101":     "20260101-190000 " + names,
		"find a.png ":                  "png jpg jpeg " + extensions,
		"import ":                      "xlsx csv tsv " + extensions,
		"warnings a.log ":              ":0",
		"run s --cycles ":              ":4",
	} {
		c := typed(t, append([]string{cobra.ShellCompRequestCmd}, strings.Split(line, " ")...)...).wantStatus(0)
		if got := strings.Join(strings.Fields(c.stdout.String()), " "); got != want || c.stderr.Len() > 0 {
			t.Errorf("%q completes to %q, want %q; it said %q", line, got, want, c.stderr.String())
		}
	}
}
