package ocr

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"midwatch/internal/needs"
)

type screen struct {
	*image.RGBA
	t *testing.T
}

func rgb(hex uint32) *image.Uniform {
	return image.NewUniform(color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255})
}

func newScreen(t *testing.T) screen {
	needs.Program(t, program, "tesseract-ocr")
	s := screen{image.NewRGBA(image.Rect(0, 0, 900, 600)), t}
	draw.Draw(s, s.Rect, rgb(0x203050), image.Point{}, draw.Src)
	return s
}

// button draws a label in a cell of a grid, and returns the cell.
func (s screen) button(column, row int, text string, points float64, ink, ground uint32) image.Rectangle {
	parsed, err := opentype.Parse(gobold.TTF)
	if err != nil {
		s.t.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: points, DPI: 72})
	if err != nil {
		s.t.Fatal(err)
	}
	cell := image.Rect(10, 5, 290, 70).Add(image.Pt(300*column, 75*row))
	draw.Draw(s, cell, rgb(ground), image.Point{}, draw.Src)
	(&font.Drawer{Dst: s, Src: rgb(ink), Face: face, Dot: fixed.P(cell.Min.X+25, cell.Max.Y-20)}).DrawString(text)
	return cell
}

func (s screen) plain(column, row int, text string) image.Rectangle {
	return s.button(column, row, text, 22, 0xffffff, 0x203050)
}

func (s screen) find(r *Reader, q Query) Match {
	s.t.Helper()
	m, err := r.Find(s.t.Context(), s.RGBA, q)
	if err != nil {
		s.t.Fatal(err)
	}
	return m
}

func TestFindsLabelsInAnyInk(t *testing.T) {
	s, r := newScreen(t), new(Reader)
	for text, cell := range map[string]image.Rectangle{
		"continue":    s.button(0, 0, "CONTINUE", 40, 0xffffff, 0x000000),
		"Options":     s.button(1, 0, "Options", 12, 0x000000, 0xffffff),
		"Delete":      s.button(2, 0, "Delete", 24, 0xe02020, 0x101010),
		"Shop":        s.button(0, 1, "Shop", 24, 0xffffff, 0xf0a030),
		"Cancel":      s.button(1, 1, "Cancel", 24, 0x202020, 0xc0c0c0),
		"Credits":     s.button(2, 1, "Credits", 24, 0x2060d0, 0xffffff),
		"OK":          s.plain(0, 2, "OK"),
		"AI Settings": s.plain(1, 2, "AI Settings"),
		"Load":        s.plain(2, 2, "Load"),
		"loadgame":    s.plain(0, 3, "Load Game"),
		"Level 30":    s.plain(1, 3, "Level 30"),
		"Level 8":     s.plain(2, 3, "Level 8"),
		"begin":       s.plain(0, 4, "Tap here to begin!"),
		"7":           s.plain(1, 4, "7"),
	} {
		if m := s.find(r, Query{Text: text, Part: text == "begin"}); !m.Found || !m.Box.In(cell) || m.Twins != nil {
			t.Errorf("%q in %v: %+v", text, cell, m)
		}
	}
	if m := s.find(r, Query{Text: "begin"}); m.Found || !strings.Contains(m.Detail, "only a part") {
		t.Errorf("a word of a sentence is no button: %+v", m)
	}
	for _, text := range []string{"Level 3", "Level 80", "Option", "Continued", "Stop", "Lead", "1"} {
		if m := s.find(r, Query{Text: text, Part: true}); m.Found || m.Veiled || !strings.Contains(m.Detail, "reads") {
			t.Errorf("%q is not there: %+v", text, m)
		}
	}
}

func TestTwinsAndArea(t *testing.T) {
	s, r := newScreen(t), new(Reader)
	third, second, first := s.plain(0, 3, "Claim"), s.button(2, 1, "Claim", 34, 0, 0xffffff), s.plain(1, 1, "Claim")
	if m := s.find(r, Query{Text: "Claim"}); !m.Box.In(first) || len(m.Twins) != 2 || !m.Twins[0].In(second) || !m.Twins[1].In(third) {
		t.Errorf("everywhere: %+v", m)
	}
	if m := s.find(r, Query{Text: "Claim", Area: third}); !m.Found || !m.Box.In(third) || m.Twins != nil {
		t.Errorf("in an area: %+v", m)
	}
}

func TestRefusesWhatIsDimmed(t *testing.T) {
	s, r := newScreen(t), new(Reader)
	s.button(0, 0, "Resume", 24, 0x808080, 0x101828) // under a veil
	s.button(1, 0, "Upgrade", 24, 0xa0a0a0, 0xe8e8e8)
	s.button(2, 0, "Load", 24, 0xb0b0b0, 0x383838)
	s.plain(0, 1, "Load Game")
	s.button(0, 2, "Forest", 24, 0, 0x40d040)
	s.button(1, 2, "Desert", 24, 0, 0x40d040)
	s.button(2, 2, "Tundra", 24, 0, 0x949494) // the same button, without colour
	for _, text := range []string{"Resume", "Upgrade", "Load", "Tundra"} {
		if m := s.find(r, Query{Text: text}); m.Found || !m.Veiled {
			t.Errorf("%q: %+v", text, m)
		}
	}
	live := s.plain(1, 5, "Resume")
	if m := s.find(r, Query{Text: "Resume"}); !m.Found || !m.Box.In(live) || m.Twins != nil {
		t.Errorf("on the dialog: %+v", m)
	}
}

func TestAnUnchangedLineCostsNoProcess(t *testing.T) {
	s, r := newScreen(t), new(Reader)
	s.plain(0, 0, "Level 3")
	s.find(r, Query{Text: "Level 3"})
	before := r.memory.processes
	s.plain(0, 0, "")
	moved := s.plain(1, 4, "Level 3")
	if m := s.find(r, Query{Text: "Level 3"}); !m.Found || !m.Box.In(moved) || r.memory.processes != before {
		t.Errorf("moved: %+v after %d more processes", m, r.memory.processes-before)
	}
	s.plain(1, 4, "Level 8")
	if m := s.find(r, Query{Text: "Level 3"}); m.Found {
		t.Errorf("changed: %+v", m)
	}
}

func TestMemoryIsBounded(t *testing.T) {
	var m memory
	for i := range 10 * remembered {
		m.age()
		m.young[key{shape: uint64(i)}] = nil
	}
	if n := len(m.young) + len(m.old); n > 2*remembered {
		t.Errorf("%d readings kept", n)
	}
}

func TestLanguages(t *testing.T) {
	s := newScreen(t)
	if err := Missing(t.Context(), "deu+eng", ""); err != nil {
		needs.Lacking(t, "%v", err)
	}
	s.plain(0, 0, "Größe ändern")
	if m := s.find(new(Reader), Query{Text: "GRÖSSE ÄNDERN", Language: "deu"}); !m.Found {
		t.Errorf("%+v", m)
	}
	for _, language := range []string{"no_such", "eng+no_such"} {
		_, err := new(Reader).Find(t.Context(), s.RGBA, Query{Text: "ändern", Language: language})
		if !strings.Contains(fmt.Sprint(err), "tesseract-ocr-no-such") {
			t.Errorf("%s: %v", language, err)
		}
	}
	t.Setenv("PATH", t.TempDir())
	if err := Missing(t.Context(), "deu"); !strings.Contains(fmt.Sprint(err), "tesseract-ocr tesseract-ocr-deu") {
		t.Errorf("without the program: %v", err)
	}
}

func TestAnEndedCallIsNotRemembered(t *testing.T) {
	s, r := newScreen(t), new(Reader)
	s.plain(0, 0, "Start")
	s.find(r, Query{Text: "Start", Area: image.Rect(800, 500, 900, 600)})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.read(ctx, r.candidates(newLabel("Start"), s.Rect), newLabel("Start"), s.Rect); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if m := s.find(r, Query{Text: "Start"}); !m.Found {
		t.Errorf("afterwards: %+v", m)
	}
}

func TestCaptionReadsOnlyItsBox(t *testing.T) {
	s := newScreen(t)
	for box, want := range map[image.Rectangle]string{s.plain(0, 0, "New Game"): "New Game", s.plain(1, 0, "Quit"): "Quit", s.plain(0, 1, ""): ""} {
		if got, err := new(Reader).Caption(t.Context(), s.RGBA, box); got != want || err != nil {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}
