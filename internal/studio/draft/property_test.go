package draft

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/suite"
)

// handWritten makes a suite in one of the layouts that people use, with a case `mine` between two others.
// It also returns what comes before and after that case's steps.
func handWritten(r *rand.Rand) (all files, file, before, after string) {
	pick := func(of ...string) string { return of[r.IntN(len(of))] }
	note := func() string { return pick("", "", " # é, [a]: 'b") }
	settings := pick("", "# A suite.\n", "---\n") + head + pick("", "log:\n", "log: {} # none\n", "log:\n    format: plain\n") +
		pick("", "targets: {}\n", "targets: ~\n", "targets: {x: &p {point: [1, 2]}, y: *p}\n", "targets:\n    x: {}"+note()+"\n    # y: {}\n\n") +
		pick("", "popups: []\n", "popups:\n", "popups: [ # none\n ]\n") + pick("", "screens:\n  # none yet\n")
	margin, cases := pick("", "  ", "    "), "cases:"+note()+"\n"
	if file = pick("suite.yaml", "cases/a.yaml"); file == "suite.yaml" {
		cases = settings + cases
	} else if r.IntN(2) == 0 {
		cases = ""
	}
	before = cases + margin + "- {id: one, steps: [&k {key: a}]}" + note() + "\n" + pick("", "\n", "# mine\n") + margin + "- id: mine\n" + margin + "  steps:"
	var items []string
	for range r.IntN(4) {
		items = append(items, pick("{key: b}", "key: 'c'", "*k", `{"key": d}`))
	}
	steps := " [" + strings.Join(items, pick(",", ", ", ", # on,\n      "+margin)) + "]"
	if inner := margin + pick("  ", "    "); r.IntN(2) == 0 {
		steps = note()
		for _, item := range items {
			steps += pick("", "\n"+inner+"# why") + "\n" + inner + "- " + strings.Replace(item, "key: 'c'", "key:\n"+inner+"    name: c", r.IntN(2)) + note()
		}
	}
	after = pick("\n"+margin+"- id: two\n"+margin+"  title: >\n"+margin+"    Two\n"+margin+"  steps: [*k]", "") + pick("", "\n", "\n\n# end\n")
	saved, mark := strings.NewReplacer("\n", pick("\n", "\r\n")), pick("", "\ufeff")
	before, after = mark+saved.Replace(before), saved.Replace(after)
	all = files{"suite.yaml": saved.Replace(settings)}
	all[file] = before + saved.Replace(steps) + after
	return all, file, before, after
}

// within reports whether all the bytes of old stand in text, in order.
func within(old, text string) bool {
	for i := range len(old) {
		_, rest, found := strings.Cut(text, old[i:i+1])
		if text = rest; !found {
			return false
		}
	}
	return true
}

func actions(c *suite.Case) (all []string) {
	for _, s := range c.Steps {
		all = append(all, fmt.Sprint(s.Action))
	}
	return all
}

func TestEditingStepsKeepsAllOtherBytes(t *testing.T) {
	for seed := range uint64(120) {
		r := rand.New(rand.NewPCG(seed, 1))
		all, file, before, after := handWritten(r)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Logf("%s", all[file])
			f := open(t, all)
			d, err := f.Case("mine")
			must(t, err)
			want := actions(f.Suite.Cases[1])
			for round := range 3 {
				for range 1 + r.IntN(3) {
					if i := r.IntN(len(want) + 1); i < len(want) && r.IntN(3) > 0 {
						d.Steps, want = slices.Delete(d.Steps, i, i+1), slices.Delete(want, i, i+1)
					} else {
						text := fmt.Sprintf("it's, #%d: [%d]", round, i)
						d.Steps, want = slices.Insert(d.Steps, i, Step{Verb: Type, Text: text}), slices.Insert(want, i, fmt.Sprint(suite.Type{Text: text}))
					}
				}
				save(t, f, d)
				text := stored(t, f)[file]
				if got := actions(f.Suite.Cases[1]); !slices.Equal(got, want) || !strings.HasPrefix(text, before) || !strings.HasSuffix(text, after) ||
					strings.Count(text, "# why") != strings.Count(all[file], "# why") {
					t.Fatalf("the steps are %q, want %q, in\n%s", got, want, text)
				}
			}
		})
	}
}

func TestANewCaseOnlyAddsBytes(t *testing.T) {
	blanks := strings.NewReplacer(": {}", ":", ": []", ":", ": ~", ":") // an empty section gives way to its content
	for seed := range uint64(60) {
		all, file, _, _ := handWritten(rand.New(rand.NewPCG(seed, 2)))
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f, play := open(t, all), button("play", 0)
			play.Index = 1
			save(t, f, &Draft{
				At: "title", State: `in (?P<name>\w+)`, Steps: []Step{tap(play), logged(`^a \d`)},
				Screens: []*Screen{{Name: "title", See: play}}, Popups: []*Popup{{See: play}},
			})
			for name, old := range all {
				text := stored(t, f)[name]
				if !within(blanks.Replace(old), text) || strings.Contains(all[file], "\r") && strings.Count(text, "\r\n") != strings.Count(text, "\n") {
					t.Fatalf("%q became\n%q", old, text)
				}
			}
			if last := f.Suite.Cases[len(f.Suite.Cases)-1]; last.At == nil || last.At.See.Index != 1 || len(last.Steps) != 2 || len(f.Suite.Popups) != 1 {
				t.Errorf("the last case is %+v", last)
			}
		})
	}
}
