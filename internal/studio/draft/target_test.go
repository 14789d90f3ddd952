package draft

import (
	"image"
	"maps"
	"slices"
	"strings"
	"testing"
)

func pictures(t *testing.T, f *Folder, want string) {
	t.Helper()
	var names []string
	for _, path := range slices.Sorted(maps.Keys(stored(t, f))) {
		if strings.HasSuffix(path, ".png") {
			names = append(names, strings.TrimPrefix(path, "images/"))
		}
	}
	if got := strings.Join(names, " "); got != want {
		t.Fatalf("the pictures are %s, want %s", got, want)
	}
}

func TestTargetsAreReusedAndNeverOverwritten(t *testing.T) {
	f := open(t, files{"suite.yaml": head + "targets:\n  gate way: {} # to do\n" + first})
	save(t, f, &Draft{Steps: []Step{tap(button("play", 0)), tap(button("again", 0))}})
	play := stored(t, f)["images/play.png"]
	same, other, odd, planned := button("button", 2), button("PLAY", 80), button("../../con", 160), button("gate way", 240)
	planned.Named = true
	save(t, f, &Draft{Steps: []Step{tap(same), tap(other), tap(odd), tap(planned)}})
	pictures(t, f, "PLAY-2.png con-target.png gate-way.png play.png")
	holds(t, f, "images/play.png", play)
	if same.Name != "play" || !strings.Contains(stored(t, f)["suite.yaml"], "gate way: images/gate-way.png # to do") {
		t.Errorf("the same button is %s, in\n%s", same.Name, stored(t, f)["suite.yaml"])
	}
}

func TestSavingAgainFollowsAdjustingAndRenaming(t *testing.T) {
	f := open(t, files{"suite.yaml": head + first})
	play, shop := button("play", 0), button("shop", 80)
	d := &Draft{ID: "new", At: "one", Steps: []Step{tap(play), tap(shop)}, Screens: []*Screen{{Name: "one", See: play}}}
	play.Widget = "Title/Play"
	save(t, f, d)
	play.Box, play.Index, play.Widget = play.Box.Inset(4), 1, ""
	save(t, f, d)
	if got := f.Suite.Targets()["play"]; got.Index != 1 || got.Widget != "" || got.Images[0].Template.Size() != play.Box.Size() {
		t.Errorf("the adjusted target is %+v", got)
	}
	play.Name, play.Named, d.Steps, d.ID = "start", true, d.Steps[:1], "newer"
	d.At, d.Screens[0].Name = "title", "title"
	save(t, f, d)
	pictures(t, f, "start.png")
	holds(t, f, "suite.yaml", head+"targets:\n  start: {image: images/start.png, index: 1}\nscreens:\n  title:\n    see: start\n"+
		first+"  - id: newer\n    at: title\n    steps:\n      - tap: start\n")
}

func TestRecrop(t *testing.T) {
	f := open(t, files{"suite.yaml": head + first})
	save(t, f, &Draft{Steps: []Step{tap(button("play", 0))}})
	play := stored(t, f)["images/play.png"]
	const cases = "cases: [{id: a, steps: [{tap: play}]}]\n"
	write(t, f.Suite.Dir, files{"suite.yaml": head + "targets:\n  go:\n    image: images/play.png # shared\n    text: Go\n    index: 2\n" + cases})
	must(t, f.Reload(nil))
	fresh := button("go", 80)
	fresh.Offset = image.Pt(3, 0)
	must(t, f.Recrop(fresh))
	holds(t, f, "images/play.png", play)
	want := head + "targets:\n  go:\n    image: images/go.png # shared\n    text: Go\n    offset: [3, 0]\n" + cases
	holds(t, f, "suite.yaml", want)

	must(t, f.Recrop(button("play", 80)))
	holds(t, f, "images/play.png", stored(t, f)["images/go.png"])
	holds(t, f, "suite.yaml", want)
}
