package demo_test

import (
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"midwatch/internal/demo/game"
	"midwatch/internal/engine"
	"midwatch/internal/event"
	"midwatch/internal/snapshot"
)

// A scene is one of the demo's snapshots, with places to damage in it.
type scene struct {
	name          string
	taps          []string
	icon, texture image.Rectangle
	panel         image.Rectangle
}

func scenes() []scene {
	return []scene{
		{"lobby", nil, image.Rect(222, 486, 278, 542), image.Rect(220, 356, 500, 440), image.Rect(720, 630, 1180, 690)},
		{"world", []string{"play"}, image.Rect(38, 31, 78, 71), image.Rect(657, 602, 733, 678), image.Rect(290, 600, 990, 720)},
		{"bag", []string{"play", "bag"}, image.Rect(816, 180, 894, 258), image.Rect(922, 180, 1000, 258), image.Rect(776, 100, 1252, 696)},
		{"shop", []string{"play", "shop"}, image.Rect(1100, 22, 1136, 58), image.Rect(826, 206, 960, 264), image.Rect(290, 110, 990, 660)},
	}
}

// A studio draws a scene at any moment of the game's time.
type studio struct {
	scene
	game  *game.Game
	frame *image.RGBA
}

func (s scene) open() studio {
	g, now := game.New(game.Options{}), time.Duration(0)
	wait := func(inputs ...engine.Input) {
		for range 3 {
			g.Update(now, inputs)
			inputs, now = nil, now+150*time.Millisecond
		}
	}
	wait()
	for _, name := range s.taps {
		box, _ := g.Locate(name)
		at := box.Min.Add(box.Size().Div(2))
		wait(engine.Input{Action: engine.Press, At: at}, engine.Input{Action: engine.Release, At: at})
	}
	return studio{s, g, image.NewRGBA(image.Rectangle{Max: g.Size()})}
}

// moments draws the scene n times, at random within a span that starts 2 s in.
func (s studio) moments(dice *rand.Rand, n int, span time.Duration, each func(cycle int)) {
	for cycle := range n {
		s.game.Update(2*time.Second+time.Duration(dice.Int64N(int64(span))), nil)
		s.game.Draw(s.frame)
		each(cycle + 1)
	}
}

// damages each spoil the frame, and return where.
func (s studio) damages() map[string]func() image.Rectangle {
	f := s.frame
	return map[string]func() image.Rectangle{
		"missing icon": func() image.Rectangle {
			draw.Draw(f, s.icon, image.NewUniform(f.At(s.icon.Min.X-2, s.icon.Min.Y+s.icon.Dy()/2)), image.Point{}, draw.Src)
			return s.icon
		},
		"swapped texture": func() image.Rectangle {
			draw.Draw(f, s.texture, f.SubImage(f.Rect), s.icon.Min, draw.Src)
			return s.texture
		},
		"shifted panel": func() image.Rectangle {
			draw.Draw(f, s.panel.Sub(image.Pt(8, 0)), f.SubImage(s.panel), s.panel.Min, draw.Src)
			return s.panel
		},
	}
}

// enough is a span of moments that shows all the scenery move. A shorter one is
// measured, as the limit of the method.
const enough = time.Second

type driftScore struct {
	snapshots, alarms, damaged, caught, groups int
	took                                       time.Duration
}

// night approves a short run, whose moments lie within the span, and then judges
// cycles from all over five minutes, in which the slowest cloud goes round once.
func (score *driftScore) night(tb testing.TB, s studio, seed uint64, span time.Duration, cycles int) {
	dice, dir := rand.New(rand.NewPCG(seed, 5)), tb.TempDir()
	shelf := snapshot.Shelf{Suite: dir, Platform: "demo"}
	shot := event.Snapshot{Case: s.name, Name: s.name}
	var short event.Run
	album := snapshot.NewAlbum(shelf)
	s.moments(dice, 5, span, func(cycle int) {
		seen := album.Add(shot, s.frame)
		seen.Picture = fmt.Sprint(cycle, ".png")
		save(tb, filepath.Join(dir, seen.Picture), s.frame)
		short.Snapshots = append(short.Snapshots, seen.Snapshot)
	})
	if _, err := shelf.Approve(tb.Context(), dir, short.Series()[0], nil); err != nil {
		tb.Fatal(err)
	}
	album, unapproved, groups := snapshot.NewAlbum(shelf), snapshot.NewAlbum(snapshot.Shelf{Suite: tb.TempDir()}), 0
	s.moments(dice, cycles, 5*time.Minute, func(cycle int) {
		groups = max(groups, unapproved.Add(shot, s.frame).Group)
		start := time.Now()
		seen := album.Add(shot, s.frame)
		score.took += time.Since(start)
		if score.snapshots++; len(seen.Flags) > 0 || seen.Uncompared != "" {
			score.alarms++
			if span >= enough {
				tb.Errorf("%s, cycle %d: false alarm %v %s at %v", s.name, cycle, seen.Flags, seen.Uncompared, seen.Boxes)
			}
		}
	})
	score.groups += groups
	for name, damage := range s.damages() {
		s.moments(dice, cycles/10, 5*time.Minute, func(int) {
			where := damage()
			if score.damaged++; slices.ContainsFunc(album.Add(shot, s.frame).Boxes, where.Overlaps) {
				score.caught++
			} else {
				tb.Errorf("%s: the %s was not marked", s.name, name)
			}
		})
	}
}

func save(tb testing.TB, path string, img image.Image) {
	file, err := os.Create(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, img); err != nil {
		tb.Fatal(err)
	}
}

func TestDriftInTheAnimatedWorld(t *testing.T) {
	new(driftScore).night(t, scenes()[1].open(), 1, enough, 10)
}

// BenchmarkDrift fails on missed damage and, given enough to learn from, on any false alarm.
func BenchmarkDrift(b *testing.B) {
	for _, span := range []time.Duration{enough / 10, enough, time.Minute} {
		b.Run(fmt.Sprint("learned within ", span), func(b *testing.B) {
			var score driftScore
			for seed := uint64(0); b.Loop(); seed++ {
				for _, s := range scenes() {
					score.night(b, s.open(), seed, span, 100)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(score.snapshots), "snapshots")
			b.ReportMetric(float64(score.alarms), "false-alarms")
			b.ReportMetric(float64(score.damaged), "damaged")
			b.ReportMetric(float64(score.caught), "caught")
			b.ReportMetric(float64(score.groups)/float64(b.N*len(scenes())), "groups/name")
			b.ReportMetric(score.took.Seconds()*1000/float64(score.snapshots), "ms/snapshot")
		})
	}
}
