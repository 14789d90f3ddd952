package game

import (
	"bytes"
	"image"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/engine"
)

type session struct {
	*Game
	t     testing.TB
	lines bytes.Buffer
}

// play starts a game and taps its way to somewhere.
func play(t testing.TB, size image.Point, taps ...string) *session {
	s := &session{t: t}
	s.Game = New(Options{Size: size, Log: &s.lines})
	s.do()
	s.tap(taps...)
	s.lines.Reset()
	return s
}

func (s *session) do(inputs ...engine.Input) {
	s.Update(s.now, inputs)
	s.Update(s.now+slowestReply, nil)
	s.Update(s.now+bagSlide, nil)
}

func (s *session) on(name string, action engine.Action) engine.Input {
	s.t.Helper()
	box, ok := s.Locate(name)
	if !ok {
		s.t.Fatalf("no %s in %s", name, s.place)
	}
	return engine.Input{Action: action, At: box.Min.Add(box.Size().Div(2))}
}

func (s *session) tap(names ...string) {
	s.t.Helper()
	for _, name := range names {
		s.do(s.on(name, engine.Press), s.on(name, engine.Release))
	}
}

func (s *session) logged(text string, times int) {
	s.t.Helper()
	if n := strings.Count(s.lines.String(), text); n != times {
		s.t.Errorf("%q was logged %d times, want %d:\n%s", text, n, times, &s.lines)
	}
}

func (s *session) picture() *image.RGBA {
	frame := image.NewRGBA(image.Rectangle{Max: s.Size()})
	s.Draw(frame)
	return frame
}

func key(k device.Key) engine.Input { return engine.Input{Action: engine.KeyDown, Key: k} }

func TestAButtonActsOnReleaseOverIt(t *testing.T) {
	s := play(t, image.Point{})
	before, _ := s.Crop("play")
	s.do(s.on("play", engine.Press))
	if held, _ := s.Crop("play"); bytes.Equal(before.Pix, held.Pix) {
		t.Error("the pressed button looks the same")
	}
	s.do(engine.Input{Action: engine.Release}, s.on("play", engine.Move))
	if hovered, _ := s.Crop("play"); !bytes.Equal(before.Pix, hovered.Pix) {
		t.Error("the button changed under a hovering pointer")
	}
	s.logged("EnterWorld", 0)
	s.tap("play")
	s.logged("state Lobby -> World", 1)
}

func TestDisabledAndVeiledButtonsDoNothing(t *testing.T) {
	s := play(t, image.Point{})
	press, release := s.on("next-hero", engine.Press), s.on("next-hero", engine.Release)
	s.tap("mail", "claim", "claim")
	s.do(press, release)
	s.logged("-> ClaimMail", 1)
	s.logged("SelectHero", 0)
}

func TestRepliesTakeTime(t *testing.T) {
	s := play(t, image.Point{})
	s.Update(s.now, []engine.Input{s.on("next-hero", engine.Press), s.on("next-hero", engine.Release)})
	s.Update(s.now+quickestReply-1, nil)
	s.logged("<- SelectHero", 0)
	s.do()
	s.logged("<- SelectHero ok=true class=Ranger\n", 1)
}

func TestHeartbeat(t *testing.T) {
	s := play(t, image.Point{})
	for s.now < 3*time.Second {
		s.do()
	}
	s.logged("[debug] net: heartbeat", 3)
}

func TestBackLeadsToTheLobbyAndStops(t *testing.T) {
	s := play(t, image.Point{}, "play", "shop", "buy-potion")
	for _, want := range []place{shop, world, lobby, lobby} {
		if s.do(key(device.Back)); s.place != want {
			t.Fatalf("at %s, want %s", s.place, want)
		}
	}
}

func TestALateReplyPullsNobodyBack(t *testing.T) {
	s := play(t, image.Point{}, "play")
	if s.do(s.on("bag", engine.Press), s.on("bag", engine.Release), key(device.Back)); s.place != lobby {
		t.Errorf("at %s, want the lobby", s.place)
	}
}

func TestADoubleTapBuysOnce(t *testing.T) {
	s := play(t, image.Point{}, "play", "shop", "buy-potion")
	gold, potions := s.gold, s.count(potion)
	press, release := s.on("confirm", engine.Press), s.on("confirm", engine.Release)
	s.do(press, release, press, release)
	if s.gold != gold-50 || s.count(potion) != potions+1 {
		t.Errorf("gold went from %d to %d, potions from %d to %d", gold, s.gold, potions, s.count(potion))
	}
}

func TestTheForgeNeedsAHoldAndOre(t *testing.T) {
	s := play(t, image.Point{}, "play", "forge")
	for range 5 {
		s.do(s.on("forge", engine.Press))
		s.Update(s.now+forgeHold, nil)
		s.do(s.on("forge", engine.Release))
	}
	s.logged("<- Forge ok=true", 4)
	s.logged("<- Forge ok=false reason=not_enough_ore", 1)
}

func TestTheNameField(t *testing.T) {
	s := play(t, image.Point{}, "rename")
	s.do(engine.Input{Action: engine.Typed, Text: " "}, key("enter"))
	s.logged("Rename", 0)
	s.do(engine.Input{Action: engine.Typed, Text: "Zoë of the Isés and beyond"}, key("backspace"), key("enter"))
	s.logged(`<- Rename ok=true name="Zoë of the I"`, 1)
}

func TestEveryPixelIsOpaqueAtAnySize(t *testing.T) {
	for _, size := range []image.Point{{1920, 1080}, {801, 601}, {900, 300}} {
		for _, taps := range [][]string{nil, {"play", "chest"}} {
			if !play(t, size, taps...).picture().Opaque() {
				t.Errorf("a frame of %v is not opaque after %v", size, taps)
			}
		}
	}
}

// monkey gives random inputs, mostly to widgets, and checks the state after each.
func monkey(t *testing.T, seed uint64) *session {
	s := play(t, image.Pt(320, 180))
	dice := rand.New(rand.NewPCG(seed, 0))
	for range 3000 {
		at := image.Pt(dice.IntN(width), dice.IntN(height))
		for _, w := range s.layout().live() {
			if w.name != "" && dice.IntN(4) == 0 {
				at = w.box.Min.Add(w.box.Size().Div(2))
			}
		}
		at = s.view.toPixels(at)
		inputs := []engine.Input{{Action: engine.Press, At: at}, {Action: engine.Release, At: at}}
		if dice.IntN(3) == 0 {
			k := []device.Key{device.Back, "enter", "backspace", "r"}[dice.IntN(4)]
			inputs = []engine.Input{{Action: engine.Action(dice.IntN(7)), At: at, By: image.Pt(0, dice.IntN(9)-4), Key: k, Text: "é"}}
		}
		s.Update(s.now+time.Duration(dice.IntN(60))*time.Millisecond, inputs)
		if s.gold < 0 || s.health < 1 || s.health > fullHealth {
			t.Fatalf("seed %d: gold %d, health %d", seed, s.gold, s.health)
		}
		for _, st := range s.items {
			if st.count < 1 || st.item.describe().title == "" {
				t.Fatalf("seed %d: the bag holds %v", seed, s.items)
			}
		}
	}
	return s
}

func TestRandomPlayIsSoundAndRepeatable(t *testing.T) {
	for seed := range uint64(3) {
		a, b := monkey(t, seed), monkey(t, seed)
		if a.lines.String() != b.lines.String() || !bytes.Equal(a.picture().Pix, b.picture().Pix) {
			t.Errorf("seed %d gave two different runs", seed)
		}
	}
}

func BenchmarkFirstFrame(b *testing.B) {
	for b.Loop() {
		play(b, image.Point{}).picture()
	}
}

func BenchmarkDraw(b *testing.B) {
	for _, taps := range [][]string{{"play"}, {"play", "shop", "buy-potion"}} {
		s := play(b, image.Point{}, taps...)
		frame := s.picture()
		b.Run(string(s.place), func(b *testing.B) {
			for b.Loop() {
				s.Draw(frame)
			}
		})
	}
}
