package ocr

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func equals(text, read string, confidence float64) bool {
	var words []word
	for w := range strings.FieldsSeq(read) {
		words = append(words, word{text: w, confidence: confidence})
	}
	fits := newLabel(text).fit(words)
	return len(fits) > 0 && fits[0].equal
}

func TestSlips(t *testing.T) {
	for _, c := range []struct {
		text, read string
		confidence float64
		want       bool
	}{
		{"Add-ons", "> ADD ons…", 0.9, true},
		{"Keyboard", "Keyboord", 0.5, true},
		{"Store", "Stare", 0.95, false},
		{"Load", "Lood", 0.5, false},
		{"Replay", "Reply", 0.5, false},
		{"Play", "Replay", 0.5, false},
		{"Levels", "Level 5", 0.5, false},
		{"Level II", "Level III", 0.5, false},
		{"Level 3", "Level 3 0", 0.5, false},
		{"1.5", "15", 0.5, false},
		{"+5", "-5", 0.5, false},
	} {
		if got := equals(c.text, c.read, c.confidence); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestNumbersAreNeverForgiven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[A-Za-z]{1,14} ?`).Draw(t, "name")
		a, b := rapid.IntRange(0, 120).Draw(t, "a"), rapid.IntRange(0, 120).Draw(t, "b")
		if got := equals(fmt.Sprintf("%s%d", name, a), fmt.Sprintf("%s%d", name, b), 0.1); got != (a == b) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestAnyFrameCanBeLifted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 60)
		frame := image.NewRGBA(image.Rect(0, 0, n.Draw(t, "w"), n.Draw(t, "h")).Add(image.Pt(n.Draw(t, "x"), 3)))
		for range n.Draw(t, "strokes") {
			x, y := n.Draw(t, "x"), n.Draw(t, "y")
			for i := range 24 {
				frame.Set(x+i%2, y+i/2, image.White)
			}
		}
		var r Reader
		if err := r.look(t.Context(), frame); err != nil {
			t.Fatal(err)
		}
		for _, l := range r.candidates(newLabel("a"), frame.Rect) {
			if !l.box.In(frame.Rect) || l.page(styles()[0]).Rect.Min != (image.Point{}) {
				t.Fatalf("line at %v", l.box)
			}
		}
	})
}
