package draft

import (
	"errors"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/suite"
)

func TestSaveWritesWhatAPersonWould(t *testing.T) {
	f := open(t, files{"suite.yaml": "screen: 640x400\n" + head + "\n# The cases.\n" + first})
	play, shop := button("play", 0), button("shop", 80)
	shop.Offset = image.Pt(0, 8)
	d := &Draft{
		Title: "Buy a rope: it's cheap", At: "docks", RPC: `<- (?P<name>\w+)`,
		Screens: []*Screen{{Name: "title", See: play}, {Name: "docks", See: shop, From: "title", Steps: []Step{tap(play)}}},
		Popups:  []*Popup{{See: button("news", 160)}},
		Steps: []Step{
			tap(shop),
			{Verb: Expect, Anchor: Anchor{Kind: event.RPCProof, Value: "Buy", With: `n=\d+`}},
			{Verb: Hold, Target: &Target{Name: "ship", Frame: screen, Widget: "Dock/Ship"}, For: 1500 * time.Millisecond},
			{Verb: Swipe, Target: &Target{Frame: screen, At: image.Pt(10, 20)}, By: image.Pt(-5, 0)},
			{Verb: Scroll, Target: &Target{Name: "play"}, By: image.Pt(0, -3)},
			key("ctrl+q"), {Verb: Type, Text: "007"}, {Verb: Snapshot, Text: "end"},
		},
	}
	want := "screen: 640x400\n" + head + `log:
  rpc: '<- (?P<name>\w+)'
targets:
  shop: {image: images/shop.png, screen: 320x200, offset: [0, 8]}
  ship: {widget: Dock/Ship, screen: 320x200}
  play: {image: images/play.png, screen: 320x200}
  news: {image: images/news.png, screen: 320x200}
screens:
  title:
    see: play
  docks:
    see: shop
    from: title
    steps:
      - tap: play
popups:
  - id: news
    see: news
    steps:
      - tap: news

# The cases.
` + first + `  - id: buy-a-rope-it-s-cheap
    title: "Buy a rope: it's cheap"
    at: docks
    steps:
      - tap: shop
      - expect: {rpc: Buy, with: 'n=\d+'}
      - hold: {target: ship, for: 1.5s}
      - swipe: {from: [20, 40], by: [-10, 0]}
      - scroll: {target: play, by: -3}
      - key: "ctrl+q"
      - type: "007"
      - snapshot: end
`
	for range 2 {
		save(t, f, d)
		holds(t, f, "suite.yaml", want)
	}
}

func TestANewCaseGoesLast(t *testing.T) {
	const added = "- id: new\n  steps:\n    - key: b\n"
	indented := "  " + strings.ReplaceAll(strings.TrimSuffix(added, "\n"), "\n", "\n  ") + "\n"
	for name, c := range map[string]struct{ more, want files }{
		"flow":      {files{"suite.yaml": head + "cases: [{id: a}] # all\n"}, files{"suite.yaml": head + "cases: [{id: a}, {id: new, steps: [{key: b}]}] # all\n"}},
		"no key":    {files{"suite.yaml": head}, files{"suite.yaml": head + "cases:\n" + indented}},
		"no case":   {files{"suite.yaml": "cases: [] # none\n" + head}, files{"suite.yaml": "cases: # none\n" + indented + head}},
		"comments":  {files{"cases/a.yaml": "# later\n"}, files{"cases/new.yaml": added}},
		"list":      {files{"cases/z.yaml": "- id: a\n"}, files{"cases/z.yaml": "- id: a\n" + added}},
		"empty":     {files{"cases/z.yaml": "cases: [] # none\n"}, files{"cases/z.yaml": "cases: # none\n" + indented}},
		"null":      {files{"cases/z.yaml": "cases:\n"}, files{"cases/z.yaml": "cases:\n" + indented}},
		"single":    {files{"cases/a.yaml": "id: a\n"}, files{"cases/new.yaml": added}},
		"late name": {files{"cases/z.yml": "id: a\n"}, files{"cases/z_more.yaml": added}},
	} {
		t.Run(name, func(t *testing.T) {
			if c.more["suite.yaml"] == "" {
				c.more["suite.yaml"] = head + first
			}
			f := open(t, c.more)
			save(t, f, &Draft{ID: "new", Steps: []Step{key("b")}})
			for file, want := range c.want {
				holds(t, f, file, want)
			}
			if last := f.Suite.Cases[len(f.Suite.Cases)-1]; last.ID != "new" {
				t.Errorf("the last case is %s", last.ID)
			}
		})
	}
}

func TestAnImportedCaseGetsSteps(t *testing.T) {
	const next = "- id: next\n  steps: [{key: a}]\n"
	f := open(t, files{"suite.yaml": head, "cases/sheet.yaml": "- id: \"007\" # row 7\n  title: Shop\n" + next})
	d, err := f.Case("007")
	must(t, err)
	shop := button("shop", 0)
	d.At, d.Screens, d.Steps = "title", []*Screen{{Name: "title", See: shop}}, []Step{tap(shop)}
	if notes := save(t, f, d); len(notes) != 1 || !strings.Contains(notes[0], "next begins where") {
		t.Errorf("the notes are %q", notes)
	}
	holds(t, f, "cases/sheet.yaml", "- id: \"007\" # row 7\n  title: Shop\n  at: title\n  steps:\n    - tap: shop\n"+next)
}

func TestAFileChangedMeanwhileIsKept(t *testing.T) {
	f := open(t, files{"suite.yaml": head + first + "      - key: b\n"})
	d, err := f.Case("first")
	must(t, err)
	d.Steps = append(d.Steps[1:], tap(button("play", 0)))
	write(t, f.Suite.Dir, files{"suite.yaml": head + first + "      - key: b\n      - key: c # mine\n    title: Mine\n"})
	if err := refused(t, f, d, "suite.yaml was changed"); !errors.Is(err, ErrChanged) {
		t.Errorf("%v is no ErrChanged", err)
	}
	must(t, f.Reload(nil)) // which tells the draft nothing
	_ = refused(t, f, d, "suite.yaml was changed")
	must(t, f.Reload(d))
	save(t, f, d)
	holds(t, f, "suite.yaml", head+"cases:\n  - id: first\n    steps:\n      - key: b\n      - key: c # mine\n      - tap: play\n    title: Mine\n")

	write(t, f.Suite.Dir, files{"suite.yaml": head + first + "# a comment\n"})
	_ = refused(t, f, &Draft{Steps: []Step{key("a")}}, "suite.yaml was changed")
}

func TestRefusedSaves(t *testing.T) {
	f := open(t, files{"suite.yaml": head + first})
	_ = refused(t, f, &Draft{At: "nowhere", Steps: []Step{tap(button("play", 0))}}, "would not load")
	_ = refused(t, f, &Draft{Steps: []Step{logged(".*")}}, "matches empty text")
	_ = refused(t, f, &Draft{ID: "first", Steps: []Step{key("a")}}, "give this case another")
	blank := &Target{Name: "sky", Frame: image.NewRGBA(screen.Rect), Box: image.Rect(0, 0, 40, 40)}
	_ = refused(t, f, &Draft{Steps: []Step{tap(blank)}}, "drag a box")
}

func TestSharedCasesAreNotOpened(t *testing.T) {
	f := open(t, files{"suite.yaml": head + "cases:\n  - &a {id: a, steps: &s [{key: a}]}\n  - {<<: *a, id: b}\n  - {id: c, steps: *s}\n"})
	for _, id := range []string{"a", "b", "c"} {
		if _, err := f.Case(id); err == nil || !strings.Contains(err.Error(), "alias") {
			t.Errorf("opening %s gives %v", id, err)
		}
	}
}

func TestNothingIsWrittenThroughALinkOutOfTheSuite(t *testing.T) {
	for _, link := range []string{"images", "cases"} {
		f, outside := open(t, files{"suite.yaml": head + first}), t.TempDir()
		write(t, outside, files{"a.yaml": "- id: a\n"})
		if err := os.Symlink(outside, filepath.Join(f.Suite.Dir, link)); err != nil {
			t.Skip("no links here:", err)
		}
		must(t, f.Reload(nil))
		_ = refused(t, f, &Draft{Steps: []Step{tap(button("play", 0))}}, "inside the suite")
		if entries, _ := os.ReadDir(outside); len(entries) != 1 {
			t.Errorf("the folder outside holds %v", entries)
		}
	}
}

func TestSecretsAndVariablesAreWrittenByName(t *testing.T) {
	f := open(t, files{"suite.yaml": "secrets: [PASSWORD]\ndevices: {pc: {set: {ACCOUNT: qa1}}}\n" + head + first})
	texts := []string{"hunter.2", "qa1", "${HOME} and hunter.2!", "$${x}", "qa12", " no: #1 "}
	d := &Draft{Title: "Sign in with hunter.2"}
	for _, text := range texts {
		d.Steps = append(d.Steps, Step{Verb: Type, Text: text})
	}
	d.Steps = append(d.Steps, logged(`as hunter\.2$`))
	save(t, f, d)
	if text := stored(t, f)["suite.yaml"]; strings.Contains(text, "hunter") || !strings.Contains(text, "type: ${ACCOUNT}\n") {
		t.Errorf("the file holds\n%s", text)
	}
	for i, text := range texts {
		if got := f.Suite.Cases[1].Steps[i].Action; got != (suite.Type{Text: text}) {
			t.Errorf("%q is typed as %v", text, got)
		}
	}
	if got := f.Describe(d.Steps[0]); got != "type: ${PASSWORD}" {
		t.Errorf("the step is shown as %q", got)
	}
	d.Steps[0].Text = "$hunter.2"
	_ = refused(t, f, d, "a step of its own")
}
