package trial

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/player"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

const (
	// mostSteps bounds the memory that a long loop takes.
	mostSteps = 100
	// mostTwins are drawn.
	mostTwins = 20
)

// A Step is one that has begun.
type Step struct {
	N        int    `json:"n"` // from 1
	Case     string `json:"case"`
	Part     Part   `json:"part"`
	Verb     string `json:"verb"`
	What     string `json:"what"`
	Place    string `json:"place"`
	Look     *Look  `json:"look"`     // nil if it has sought nothing
	Pictured bool   `json:"pictured"` // the look's frame can be had

	picture func() []byte
}

// A Part is what a step belongs to.
type Part string

// The parts.
const (
	Route   Part = "route"
	Own     Part = "case"
	Finally Part = "finally"
)

// A Look is a match or a near miss.
type Look struct {
	Target string   `json:"target"`
	Found  bool     `json:"found"`
	Boxes  [][4]int `json:"boxes"` // x, y, width and height; any after the first are twins
	Score  float64  `json:"score"`
	Said   string   `json:"said"`
	Size   [2]int   `json:"size"` // of the frame
}

// spectator is the side of a trial that the runner talks to.
type spectator struct{ *Trial }

func (t spectator) Frame(frame *image.RGBA) { t.view.Frame(frame) }
func (t spectator) Line(line event.Line)    { t.view.Line(line) }

func (t spectator) Step(owner verdict.Owner, step suite.Step) {
	next := Step{N: 1, Case: owner.Case, Part: Own, Verb: step.Verb, What: t.suite.Secrets.Mask(subject(step)), Place: step.Position.String()}
	if owner.After {
		next.Part = Finally
	} else if owner.Route {
		next.Part = Route
	}
	t.change(func(s *State) {
		t.develop()
		if n := len(s.Steps); n > 0 {
			next.N += s.Steps[n-1].N
		}
		s.Steps = append(slices.Delete(s.Steps, 0, max(0, len(s.Steps)+1-mostSteps)), next)
	})
}

// subject says what a step is about.
func subject(step suite.Step) string {
	switch a := step.Action.(type) {
	case suite.Tap:
		return a.Target.Name
	case suite.Grip:
		return a.Target.Name
	case suite.Scroll:
		return a.Target.Name
	case suite.Swipe:
		return a.From.Name
	case suite.See:
		return a.Target.Name
	case suite.Expect:
		return cmp.Or(a.File, anchor(a))
	case suite.Key:
		return strings.Trim(fmt.Sprint(a.Keys), "[]")
	case suite.Type:
		return a.Text
	case suite.Snapshot:
		return a.Name
	case suite.Run:
		return a.Name
	case suite.Wait:
		return a.For.String()
	default:
		return ""
	}
}

func anchor(a suite.Expect) string {
	if a.Widget != nil || a.Exit != nil {
		return ""
	}
	return a.Anchor.String()
}

func (t spectator) Look(l player.Look) {
	if l.Frame == nil {
		return
	}
	mask, size := t.suite.Secrets.Mask, l.Frame.Rect.Size()
	look := &Look{Target: mask(l.Target.Name), Found: l.Found, Boxes: [][4]int{}, Score: math.Floor(100*l.Score) / 100, Said: mask(l.Said), Size: [2]int{size.X, size.Y}}
	for _, b := range append([]image.Rectangle{l.Box}, l.Twins[:min(len(l.Twins), mostTwins)]...) {
		if !b.Empty() {
			look.Boxes = append(look.Boxes, [4]int{b.Min.X, b.Min.Y, b.Dx(), b.Dy()})
		}
	}
	if t.note(look, l.Frame) {
		t.view.Changed()
	}
}

// note gives a look to the step under way, and reports whether it is news. Of
// near misses the nearest stays, since recovery may go on to leave the screen.
func (t *Trial) note(look *Look, frame *image.RGBA) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.state.Steps) == 0 {
		return false
	}
	step := &t.state.Steps[len(t.state.Steps)-1]
	old := step.Look
	if step.Pictured || old != nil && old.Target == look.Target && !old.Found && !look.Found && look.Score < old.Score {
		return false
	}
	if t.frame == nil {
		t.frame = &image.RGBA{}
	}
	*t.frame = image.RGBA{Pix: append(t.frame.Pix[:0], frame.Pix...), Stride: frame.Stride, Rect: frame.Rect}
	step.Look = look
	return !reflect.DeepEqual(old, look)
}

// develop turns the last step's frame into a picture, without holding up the case.
func (t *Trial) develop() {
	frame := t.frame
	if frame == nil {
		return
	}
	step := &t.state.Steps[len(t.state.Steps)-1]
	t.frame, step.Pictured = nil, true
	step.picture = sync.OnceValue(func() []byte {
		var file bytes.Buffer
		_ = jpeg.Encode(&file, frame, &jpeg.Options{Quality: 85}) // no screen is too large for it
		return file.Bytes()
	})
	go step.picture()
}

func (t spectator) Hold() (resumed <-chan struct{}) {
	t.change(func(s *State) {
		// The cases that it follows on from only bring the game there.
		if !t.stepping || s.Status != Running || s.Steps[len(s.Steps)-1].Case != s.Case {
			return
		}
		t.resume, t.patience = make(chan struct{}), time.AfterFunc(longestPause, t.Stop)
		resumed, s.Status, s.Stepped = t.resume, Paused, true
	})
	return resumed
}

func (t spectator) Append(_ context.Context, e event.Event) error {
	t.change(func(s *State) {
		switch e := e.(type) {
		case event.CaseEnded:
			t.develop()
			s.Results = append(s.Results, Result{e.Result.Case, e.Result.Verdict(), e.Result.Reason, e.Result.Detail})
		case event.CaseAmended:
			if i := slices.IndexFunc(s.Results, func(r Result) bool { return r.Case == e.Case }); i >= 0 {
				s.Results[i].Reason, s.Results[i].Detail = e.Reason, e.Detail
			}
		case event.Crash:
			s.Problems = append(s.Problems, e.Detail)
		}
	})
	return nil
}
