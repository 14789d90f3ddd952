package demo

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"strings"
	"time"

	"midwatch/internal/demo/fault"
	"midwatch/internal/demo/game"
	"midwatch/internal/engine"
)

// A stop is one step of the tour on which the suite's images are taken.
type stop struct {
	tap   string         // the widget that leads here
	input []engine.Input // or else the inputs that do
	crop  string         // the widgets to keep, each as NAME or NAME:FILE

	offline bool // the network is down
}

func (s stop) inputs(g *game.Game) []engine.Input {
	box, ok := g.Locate(s.tap)
	if !ok {
		return s.input
	}
	at := box.Min.Add(box.Size().Div(2))
	return []engine.Input{{Action: engine.Press, At: at}, {Action: engine.Release, At: at}}
}

func tour() []stop {
	return []stop{
		{crop: "play mail rename settings next-hero"},
		{tap: "mail", crop: "mail-title claim close"},
		{tap: "close"},
		{tap: "rename", crop: "name-title"},
		{tap: "close"},
		{tap: "settings", crop: "settings-title volume music-on:switch-on"},
		{tap: "music-on", crop: "music-off:switch-off"},
		{tap: "close"},
		{tap: "play", crop: "reward-title later"},
		{tap: "later", crop: "recall mine forge chest bag shop emberpeak"},
		{input: []engine.Input{{Action: engine.Press, At: image.Pt(900, 130)}, {Action: engine.Release, At: image.Pt(500, 130)}}, crop: "starfall"},
		{tap: "chest", crop: "collect"},
		{tap: "collect"},
		{tap: "bag", crop: "bag-title potion sword gem sort"},
		{tap: "potion", crop: "use sell"},
		{tap: "sword", crop: "equip"},
		{tap: "close"},
		{tap: "shop", crop: "shop-title buy-potion:buy"},
		{tap: "buy-potion", crop: "confirm cancel"},
		{tap: "cancel"},
		{input: []engine.Input{{Action: engine.Wheel, By: image.Pt(0, 3)}}, crop: "crown"},
	}
}

// cropImages plays the game on simulated time and cuts the images out of its
// frames, so that they always match it.
func (which Suite) cropImages() (map[string][]byte, error) {
	var s stop
	stops, options := tour(), game.Options{Trouble: fault.New(fault.Fault{Kind: fault.KnownPopup, At: "EnterWorld"})}
	if which == Online {
		stops, options = onlineTour(), game.Options{Online: &game.Online{Offline: func() bool { return s.offline }}}
	}
	g := game.New(options)
	var now time.Duration
	play := func(inputs ...engine.Input) {
		g.Update(now, inputs)
		for range 2 { // once for the reply, once for the slide that it may start
			now += time.Second
			g.Update(now, nil)
		}
	}
	play()
	files := map[string][]byte{}
	for _, s = range stops {
		play(s.inputs(g)...)
		for entry := range strings.FieldsSeq(s.crop) {
			name, file, _ := strings.Cut(entry, ":")
			picture, ok := g.Crop(name)
			if !ok {
				return nil, fmt.Errorf("the demo game does not show %q where its suite expects it; please report this as a bug", name)
			}
			var encoded bytes.Buffer
			if err := png.Encode(&encoded, picture); err != nil {
				return nil, err
			}
			files["images/"+cmp.Or(file, name)+".png"] = encoded.Bytes()
		}
	}
	return files, nil
}
