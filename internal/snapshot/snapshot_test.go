package snapshot

import (
	"image"
	"image/color"
	"image/draw"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"midwatch/internal/event"
)

func TestNamesStayInTheirFolderAndApart(t *testing.T) {
	name := rapid.OneOf(rapid.String(), rapid.StringMatching(`(\.\.|/|\\|\*|a|A|nul|-){1,4}`))
	rapid.Check(t, func(t *rapid.T) {
		a, b := name.Draw(t, "a"), name.Draw(t, "b")
		file, _ := Shelf{Platform: a}.place(event.Snapshot{Case: a, Name: a})
		if !fs.ValidPath(file) || strings.Count(file, "/") != 3 || strings.ContainsAny(file, `\:*?`) {
			t.Fatalf("%q is stored at %q", a, file)
		}
		if a != b && fileName(a) == fileName(b) {
			t.Fatalf("%q and %q share a file", a, b)
		}
	})
}

// screen is a green one with a bar, and a patch of some colour.
func screen(patch image.Rectangle, c color.RGBA) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, 640, 360))
	draw.Draw(img, img.Rect, image.NewUniform(color.RGBA{20, 90, 40, 255}), image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(20, 300, 620, 340), image.White, image.Point{}, draw.Src)
	draw.Draw(img, patch, image.NewUniform(c), image.Point{}, draw.Src)
	return img
}

// play puts frames through an album, and keeps them in the shelf's folder.
func play(t *testing.T, shelf Shelf, frames ...*image.RGBA) event.Series {
	var run event.Run
	album := NewAlbum(shelf)
	for i, frame := range frames {
		s := album.Add(event.Snapshot{Cycle: i + 1, Case: "c", Name: "n", Picture: string(rune('a'+i)) + ".png"}, frame)
		if err := shelf.store(s.Picture, frame); err != nil {
			t.Fatal(err)
		}
		run.Snapshots = append(run.Snapshots, s.Snapshot)
	}
	return run.Series()[0]
}

func TestOnlyWhatIsSmallAndFrequentIsTakenForBlinking(t *testing.T) {
	red, off := color.RGBA{255, 0, 0, 255}, screen(image.Rectangle{}, color.RGBA{})
	light, panel := screen(image.Rect(90, 90, 108, 108), red), screen(image.Rect(90, 90, 190, 190), red)
	for name, c := range map[string]struct {
		frames []*image.RGBA
		blinks bool
	}{
		"light":   {[]*image.RGBA{off, light, off, light, off}, true},
		"once":    {[]*image.RGBA{off, light, off, off, off}, false},
		"a panel": {[]*image.RGBA{off, panel, off, panel, off}, false},
	} {
		shelf := Shelf{Suite: t.TempDir(), Platform: "p"}
		if _, err := shelf.Approve(t.Context(), shelf.Suite, play(t, shelf, c.frames...), nil); err != nil {
			t.Fatal(err)
		}
		if flags := play(t, shelf, c.frames[1]).Groups[0][0].Flags; (flags == nil) != c.blinks {
			t.Errorf("%s: flagged %v", name, flags)
		}
	}
}

func TestMagentaIsFlaggedUntilItsGroupIsNamed(t *testing.T) {
	shelf, frame := Shelf{Suite: t.TempDir(), Platform: "p"}, screen(image.Rect(90, 90, 130, 130), color.RGBA{255, 0, 255, 255})
	series := play(t, shelf, frame)
	if _, err := shelf.Approve(t.Context(), shelf.Suite, series, nil); err == nil || !slices.Equal(series.Groups[0][0].Flags, []event.Flag{event.Magenta}) {
		t.Fatalf("approving %+v: %v", series, err)
	}
	if _, err := shelf.Approve(t.Context(), shelf.Suite, series, []int{1}); err != nil {
		t.Fatal(err)
	}
	if shot := play(t, shelf, frame).Groups[0][0]; !matches(shot) {
		t.Errorf("once approved: %+v", shot)
	}
}
