package crop

import (
	"image"
	"image/color"
	"image/draw"
	"math/rand"
	"strings"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/vision"
)

// press returns where a run would tap for a crop.
func press(c Crop, frame *image.RGBA) (image.Point, bool) {
	if c.Picture == nil {
		return image.Point{}, false
	}
	var scout vision.Scout
	scout.Look(frame)
	switch m := scout.Find(queryFor(c.Picture), vision.Usual); {
	case m.Found && c.Index == 0 && len(m.Twins) == 0:
		return centre(m.Box).Add(c.Offset), true
	case m.Found && c.Index > 0 && c.Index <= len(m.Copies):
		return centre(m.Copies[c.Index-1].Box).Add(c.Offset), true
	}
	return image.Point{}, false
}

func fill(frame *image.RGBA, box image.Rectangle, r, g, b uint8) {
	draw.Draw(frame, box, image.NewUniform(color.RGBA{r, g, b, 255}), image.Point{}, draw.Src)
}

func plain() *image.RGBA {
	frame := image.NewRGBA(image.Rect(0, 0, 800, 600))
	fill(frame, frame.Rect, 40, 44, 60)
	return frame
}

// scenery is another random landscape for each seed.
func scenery(seed int64) *image.RGBA {
	frame, random := plain(), rand.New(rand.NewSource(seed))
	for range 6000 {
		at := image.Pt(random.Intn(800), random.Intn(600))
		fill(frame, dot(at).Inset(-2-random.Intn(8)), uint8(random.Intn(130)), uint8(random.Intn(160)), uint8(random.Intn(130)))
	}
	return frame
}

// write draws made-up white letters, 14 pixels high and 12 apart, around a centre.
func write(frame *image.RGBA, middle image.Point, word string) {
	for i, letter := range word {
		random, corner := rand.New(rand.NewSource(int64(letter))), middle.Add(image.Pt(12*i-6*len(word), -7))
		fill(frame, image.Rect(0, 0, 2, 14).Add(corner), 255, 255, 255)
		for range 2 {
			fill(frame, image.Rect(0, 0, 9, 2).Add(corner).Add(image.Pt(0, 4*random.Intn(4))), 255, 255, 255)
			fill(frame, image.Rect(7, 0, 9, 6).Add(corner).Add(image.Pt(0, 4*random.Intn(3))), 255, 255, 255)
		}
	}
}

func button(frame *image.RGBA, box image.Rectangle, word string) *image.RGBA {
	fill(frame, box, 30, 90, 170)
	write(frame, centre(box), word)
	return frame
}

func wantPress(t *testing.T, c Crop, frame *image.RGBA, want image.Rectangle) {
	t.Helper()
	if got, ok := press(c, frame); !c.Unique || !c.Stable || !ok || !got.In(want) {
		t.Errorf("the crop %v (index %d) leads to %v (%v), want %v. %s", c.Box, c.Index, got, ok, want, c.Advice)
	}
}

func TestAFlatButtonIsFoundOverOtherScenery(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for seed := range int64(10) {
		box := image.Rect(0, 0, 80+random.Intn(200), 22+random.Intn(40)).Add(image.Pt(random.Intn(500), random.Intn(500)))
		at := box.Min.Add(image.Pt(random.Intn(box.Dx()), random.Intn(box.Dy())))
		c := Around([]*image.RGBA{button(scenery(seed), box, "start")}, at)
		if c.Box != box {
			t.Errorf("a click at %v cropped %v, want %v", at, c.Box, box)
		}
		wantPress(t, c, button(scenery(seed+100), box, "start"), box)
	}
}

func TestBareTextIsCutOutOfMovingScenery(t *testing.T) {
	at := image.Pt(400, 300)
	frame := func(seed int64) *image.RGBA {
		f := scenery(seed)
		write(f, at, "options")
		return f
	}
	for seed := range int64(4) {
		wantPress(t, Around([]*image.RGBA{frame(seed), frame(seed + 10), frame(seed + 20)}, at), frame(seed+30), dot(at).Inset(-8))
	}
}

func TestOneOfTwelveEqualButtons(t *testing.T) {
	names := []string{"apple", "bread", "crown", "dagger", "elixir", "flute", "glove", "helmet", "ingot", "jewel", "knife", "lamp"}
	row := func(i int) image.Rectangle { return image.Rect(400, 30, 480, 60).Add(image.Pt(0, 45*i)) }
	shop := func(named bool, shift int) *image.RGBA {
		frame := plain()
		for i := range names {
			if button(frame, row(i), "buy"); named {
				write(frame, centre(row(i)).Sub(image.Pt(200, 0)), names[(i+shift)%len(names)])
			}
		}
		return frame
	}
	for _, i := range []int{1, 6, 11} {
		wantPress(t, Around([]*image.RGBA{shop(false, 0)}, centre(row(i))), shop(false, 0), row(i))
		// With names beside them, the crop follows its item to another row.
		wantPress(t, Around([]*image.RGBA{shop(true, 0)}, centre(row(i))), shop(true, 1), row(i-1))
	}
}

func TestAHoveredButtonIsFoundInBothLooks(t *testing.T) {
	box := image.Rect(300, 200, 460, 240)
	calm, hovered := button(plain(), box, "start"), plain()
	fill(hovered, box, 170, 60, 20)
	write(hovered, centre(box), "start")
	for _, frames := range [][]*image.RGBA{{calm, calm, hovered}, {hovered, hovered, calm}} {
		c := Around(frames, centre(box))
		wantPress(t, c, calm, box)
		wantPress(t, c, hovered, box)
		if _, ok := press(c, button(plain(), box, "leave")); ok {
			t.Error("another button was taken for it")
		}
	}
}

func TestAButtonThatHasJustAppearedIsStillTheCrop(t *testing.T) {
	box := image.Rect(300, 200, 460, 240)
	shown := button(scenery(1), box, "start")
	if c := Around([]*image.RGBA{scenery(1), scenery(1), shown}, centre(box)); c.Box != box || !c.Unique || c.Stable || c.Advice == "" {
		t.Errorf("got %v, unique %v, stable %v, %q", c.Box, c.Unique, c.Stable, c.Advice)
	}
}

func TestWhatCannotBeCroppedGetsAdvice(t *testing.T) {
	frames, at := []*image.RGBA{plain()}, image.Pt(10, 10)
	for i, c := range []Crop{
		Around(nil, at), Around(frames, at), Around(frames, image.Pt(-1, 9000)), Landmark(nil), Landmark(frames),
		Try(frames, image.Rect(0, 0, 50, 50), at), Try(frames, image.Rect(0, 0, 2, 2), at), Try(frames, image.Rect(900, 0, 950, 50), at),
	} {
		if c.Picture != nil || c.Unique || c.Stable || c.Advice == "" {
			t.Errorf("%d: got %+v", i, c)
		}
	}
}

func TestADraggedBoxKeepsTheClick(t *testing.T) {
	box, at := image.Rect(300, 200, 460, 240), image.Pt(600, 500)
	frame := button(plain(), box, "start")
	wantPress(t, Try([]*image.RGBA{frame}, box, at), frame, dot(at))
}

func TestALandmarkIsNotWhatShowsElsewhere(t *testing.T) {
	here, elsewhere := plain(), plain()
	write(here, image.Pt(400, 120), "kingdoms")
	write(elsewhere, image.Pt(400, 120), "kingdoms")
	write(here, image.Pt(400, 400), "market")
	if c := Landmark([]*image.RGBA{here}, elsewhere); !c.Stable || !image.Pt(400, 400).In(c.Box) {
		t.Errorf("got %v. %s", c.Box, c.Advice)
	}
}

func TestTheWidgetUnderAClick(t *testing.T) {
	w := func(path device.WidgetPath, kind string, y float64, reach device.Reach) device.Widget {
		return device.Widget{Path: path, Kind: kind, Area: device.Area{X: 0.1, Y: y, W: 0.2, H: 0.1}, Reach: reach}
	}
	tree := device.Layout{Found: [][]device.Widget{{
		w("/Menu/Ok", "Button", 0.1, device.Reachable), w("/Menu/Ok/Label", "Label", 0.1, device.Reachable), w("/Quit/Ok", "Button", 0.1, device.Hidden),
		w("/Shop/Buy", "Button", 0.5, device.Reachable), w("/Shop/Buy", "Button", 0.3, device.Reachable),
		{Path: "/Overlay", Area: device.Area{W: 1, H: 1}, Reach: device.Reachable},
	}}}
	for y, want := range map[int]Named{15: {Path: "Menu/Ok"}, 35: {Path: "Buy", Index: 1}, 55: {Path: "Buy", Index: 2}, 90: {}} {
		if got, ok := Widget(tree, image.Rect(0, 0, 100, 100), image.Pt(20, y)); got.Path != want.Path || got.Index != want.Index || ok != (want.Path != "") {
			t.Errorf("at %d: got %+v, want %+v", y, got, want)
		}
	}
}

func TestALongButtonIsTrimmedAndABlankBoxIsWarnedOf(t *testing.T) {
	box := image.Rect(100, 300, 600, 340)
	frame := button(plain(), box, "go")
	c := Around([]*image.RGBA{frame}, centre(box))
	if wantPress(t, c, frame, box); c.Box.Dx() > box.Dx()/3 || c.Advice != "" {
		t.Errorf("the crop is %v. %s", c.Box, c.Advice)
	}
	if at, ok := press(c, button(plain(), box, "undergone")); ok {
		t.Errorf("a longer label is pressed at %v", at)
	}
	fill(frame, image.Rect(400, 100, 406, 106), 255, 255, 255)
	if c := Try([]*image.RGBA{frame}, image.Rect(350, 70, 450, 130), image.Pt(400, 100)); !strings.Contains(c.Advice, "nearly blank") {
		t.Errorf("a speck gets the advice %q", c.Advice)
	}
}

func TestAGlitterIsErasedBeyondWhatWasSeenToMove(t *testing.T) {
	box, pond := image.Rect(300, 200, 420, 260), image.Rect(310, 240, 340, 252)
	var frames []*image.RGBA
	for i := range 3 {
		frame := button(plain(), box, "lake")
		for n := 0; n < area(pond); n += 7 {
			fill(frame, dot(pond.Min.Add(image.Pt(n%pond.Dx(), n/pond.Dx()))), uint8(120*i), 200, 250)
		}
		frames = append(frames, frame)
	}
	c := Try(frames, box, centre(box))
	wantPress(t, c, frames[0], box)
	for n := range area(pond) {
		at := pond.Min.Sub(box.Min).Add(image.Pt(n%pond.Dx(), n/pond.Dx()))
		if _, _, _, alpha := c.Picture.At(at.X, at.Y).RGBA(); alpha != 0 {
			t.Fatalf("the pond is kept at %v", at)
		}
	}
}
