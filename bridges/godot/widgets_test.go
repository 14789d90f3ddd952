//go:build linux

package godot_test

import (
	"image"
	"image/color"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/device"
	"midwatch/internal/needs"
)

// A trap is a widget of traps.gd, with what the bridge must say of it and the
// button that a real click on it fires.
type trap struct {
	path  device.WidgetPath
	reach device.Reach
	by    string
	fires string
}

func reachable(name string) trap { return trap{device.WidgetPath(name), device.Reachable, "", name} }

func (g game) find(path device.WidgetPath) device.Layout {
	g.Helper()
	layout, err := g.dev.Widgets(g.ctx, path)
	must(g, err)
	return layout
}

func (g game) one(path device.WidgetPath) (device.Widget, image.Point) {
	g.Helper()
	layout := g.find(path)
	if len(layout.Found[0]) != 1 {
		g.Fatalf("%s names %v, want one widget", path, layout.Found[0])
	}
	widget := layout.Found[0][0]
	box := layout.Box(widget.Area, image.Rect(0, 0, 800, 600))
	return widget, box.Min.Add(box.Max).Div(2)
}

// click presses with X's own pointer, and returns the buttons that fired.
func (g game) click(at image.Point) string {
	g.Helper()
	mouse := exec.CommandContext(g.ctx, needs.Program(g, "xdotool", "xdotool"),
		"mousemove", strconv.Itoa(at.X), strconv.Itoa(at.Y), "click", "--delay", "0", "1")
	mouse.Env = append(mouse.Environ(), g.env...)
	must(g, mouse.Run())
	var fired []string
	for line := range strings.Lines(await(g.ctx, g, g.dev.Output(), "clicked")) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "fired "); ok {
			fired = append(fired, name)
		}
	}
	return strings.Join(fired, " ")
}

func (g game) check(traps ...trap) {
	g.Helper()
	for _, want := range traps {
		widget, at := g.one(want.path)
		got := trap{path: want.path, reach: widget.Reach}
		if widget.By != "" {
			got.by = path.Base(string(widget.By))
		}
		if widget.Reach != device.Hidden && widget.Reach != device.OffScreen {
			got.fires = g.click(at)
		}
		if got != want {
			g.Errorf("got %+v at %v, want %+v", got, at, want)
		}
	}
}

func (g game) press(key device.Key) {
	g.Helper()
	must(g, g.dev.Send(g.ctx, device.Keystroke{Keys: []device.Key{key}}))
}

func TestStretchModes(t *testing.T) {
	t.Parallel()
	for _, how := range [][2]string{
		{"disabled", "ignore"}, {"2d", "keep"}, {"2d", "ignore"}, {"2d", "expand"}, {"2d", "keep_height"},
		{"viewport", "keep"}, {"viewport", "ignore"},
	} {
		t.Run(how[0]+" "+how[1], func(t *testing.T) {
			t.Parallel()
			g := launch(t, project(t, "traps.gd", "800x600", stretch(how[0], how[1])))
			g.check(reachable("Plain"), reachable("Layered"), reachable("Turned"), reachable("Nested"), reachable("Corner"))

			// The bridge's own picture and input must agree with its rectangles.
			_, at := g.one("Ignore")
			var picture image.RGBA
			must(t, g.dev.Capture(g.ctx, &picture))
			if got := picture.RGBAAt(at.X, at.Y); picture.Rect.Size() != image.Pt(800, 600) || got != (color.RGBA{255, 255, 255, 255}) {
				t.Errorf("the picture of %v has %v at %v, want white", picture.Rect, got, at)
			}
			_, at = g.one("Corner")
			must(t, g.dev.Send(g.ctx, device.Stroke{From: at, To: at}))
			await(g.ctx, t, g.dev.Output(), "fired Corner")
		})
	}
}

func TestReach(t *testing.T) {
	t.Parallel()
	g := launch(t, project(t, "traps.gd", "800x600", stretch("2d", "keep")))
	g.check(
		reachable("Edge"), reachable("Escaped"), reachable("UnderIgnore"), reachable("Labelled"), reachable("Tür勇者"),
		reachable("Cell0"), reachable("Cell5"), reachable("Cell9"), reachable("BelowList"),
		trap{"Caption", device.Reachable, "", "Labelled"},
		trap{"OverFrame", device.Covered, "Nested", "Nested"},
		trap{"Outside", device.OffScreen, "", ""},
		trap{"NestedOutside", device.OffScreen, "", ""},
		trap{"OnTexture", device.OffScreen, "", ""},
		trap{"Cell10", device.OffScreen, "", ""},
		trap{"Cell1", device.Hidden, "Cell1", ""},
		trap{"InFaded", device.Hidden, "Faded", ""},
		trap{"InSprite", device.Hidden, "Sprite", ""},
		trap{"InDialog", device.Hidden, "Dialog", ""},
		trap{"Off", device.Disabled, "", ""},
		trap{"UnderStop", device.Covered, "Stop", ""},
		trap{"UnderPass", device.Covered, "Pass", ""},
		trap{"Blocked", device.Covered, "Blocker", ""},
		trap{"UnderLayer", device.Covered, "Lid", ""},
		trap{"UnderFloater", device.Covered, "Floater", ""},
		trap{"UnderOverflow", device.Covered, "Overflow", ""},
	)

	g.press("f1") // renames, frees and adds
	g.check(reachable("Renamed"), reachable("UnderStop"), reachable("Added"))
	for _, gone := range []device.WidgetPath{"Plain", "Stop"} {
		if found := g.find(gone).Found[0]; len(found) > 0 {
			t.Errorf("%s still names %v", gone, found)
		}
	}
	g.press("f2") // pauses
	g.check(trap{"Renamed", device.Disabled, "", ""}, reachable("Corner"))
	g.press("f3") // opens a modal popup
	g.check(trap{"Corner", device.Covered, "Dialog", ""}, reachable("InDialog"))
}

func TestPathsAndTexts(t *testing.T) {
	t.Parallel()
	g := launch(t, project(t, "traps.gd", "800x600", stretch("2d", "keep")))
	for path, want := range map[device.WidgetPath]string{"Tür勇者": "Schließen", "Odd": "a\"\\v  \n勇", "Password": "***"} {
		if widget, _ := g.one(path); widget.Text != want {
			t.Errorf("%s says %q, want %q", path, widget.Text, want)
		}
	}

	// The index must find what midwatch's own rule finds in the whole tree.
	tree, err := g.dev.Tree(g.ctx)
	must(t, err)
	for _, path := range []device.WidgetPath{
		"*", "/*", "/*/*", "*/*/*/*", "/Main", "/World", "/Main/World/Plain", "Grid/*", "World/*/*", "*/Nested",
		"Scroll/*/Cell7", "Layer", "Main/Plain", "root/Main", "*/Main", "World/..", "Nowhere",
	} {
		var got, want []device.WidgetPath
		for _, widget := range tree.Found[0] {
			if path.Names(strings.Split(string(widget.Path), "/")[1:]) {
				want = append(want, widget.Path)
			}
		}
		for _, widget := range g.find(path).Found[0] {
			got = append(got, widget.Path)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
}
