package crop

import (
	"image"
	"strings"
	"testing"
	"time"

	"midwatch/internal/demo/fault"
	"midwatch/internal/demo/game"
	"midwatch/internal/engine"
)

// A visit is one run of the demo game, on simulated time.
type visit struct {
	*game.Game
	now time.Duration
}

func newVisit(size image.Point, idle time.Duration) *visit {
	v := &visit{Game: game.New(game.Options{Size: size, Trouble: fault.New(fault.Fault{Kind: fault.KnownPopup, At: "EnterWorld"})})}
	v.play()
	v.now += idle
	return v
}

func (v *visit) play(inputs ...engine.Input) {
	for range 3 {
		v.Update(v.now, inputs)
		v.now, inputs = v.now+time.Second, nil
	}
}

func (v *visit) tap(name string) {
	if box, ok := v.Locate(name); ok {
		v.play(engine.Input{Action: engine.Press, At: centre(box)}, engine.Input{Action: engine.Release, At: centre(box)})
	}
}

func (v *visit) frames(n int) (frames []*image.RGBA) {
	for range n {
		v.now += 150 * time.Millisecond
		v.Update(v.now, nil)
		frame := image.NewRGBA(image.Rectangle{Max: v.Size()})
		v.Draw(frame)
		frames = append(frames, frame)
	}
	return frames
}

// tour lists a tap, and then the controls that show.
func tour() []string {
	return []string{
		"- play mail rename settings next-hero", "mail claim close", "close", "settings music-on", "close", "play later",
		"later recall mine forge chest bag shop emberpeak", "chest collect", "collect", "bag potion sword gem sort",
		"potion use sell", "close", "shop buy-potion", "buy-potion confirm cancel",
	}
}

func TestALaterRunPressesTheSameControl(t *testing.T) {
	today, later := newVisit(image.Point{}, 0), newVisit(image.Point{}, 7300*time.Millisecond)
	for _, stop := range tour() {
		names := strings.Fields(stop)
		today.tap(names[0])
		later.tap(names[0])
		frames, then := today.frames(3), later.frames(1)[0]
		for _, name := range names[1:] {
			box, _ := today.Locate(name)
			want, _ := later.Locate(name)
			for _, at := range []image.Point{centre(box), box.Min.Add(box.Size().Div(4))} {
				c := Around(frames, at)
				if got, ok := press(c, then); !c.Stable || !ok || !got.In(want) {
					t.Errorf("%s at %v in %v: the crop %v leads to %v (%v). %s", name, at, want, c.Box, got, ok, c.Advice)
				}
			}
		}
		if c := Landmark(frames); !c.Stable {
			t.Errorf("after %s: %s", names[0], c.Advice)
		} else if _, ok := press(c, then); !ok {
			t.Errorf("after %s, the landmark %v is not found later", names[0], c.Box)
		}
	}
}

func BenchmarkAround(b *testing.B) {
	v := newVisit(image.Pt(1920, 1080), 0)
	type click struct {
		frames []*image.RGBA
		at     image.Point
	}
	var clicks []click
	for _, stop := range tour() {
		names := strings.Fields(stop)
		v.tap(names[0])
		frames := v.frames(3)
		for _, name := range names[1:] {
			box, _ := v.Locate(name)
			clicks = append(clicks, click{frames, centre(box)})
		}
	}
	for i := 0; b.Loop(); i++ {
		Around(clicks[i%len(clicks)].frames, clicks[i%len(clicks)].at)
	}
}
