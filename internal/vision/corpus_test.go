package vision_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"midwatch/internal/vision"
)

var corpus = flag.String("corpus", "", "a folder with cases.jsonl, for BenchmarkCorpus")

type corpusCase struct {
	ID, Frame, Template, Kind, Variant string
	Screen                             [2]int `json:"template_screen"`
	Box                                *[4]int
}

type tally struct {
	outcomes       map[string]int
	finds, recheck []time.Duration
}

// BenchmarkCorpus reports accuracy and times on labelled screenshots.
// docs/vision.md gives the command and the format.
func BenchmarkCorpus(b *testing.B) {
	if *corpus == "" {
		b.Skip("name a folder of cases with -corpus")
	}
	var (
		finder  vision.Finder
		frame   *image.RGBA
		loaded  string
		tallies = map[string]*tally{}
	)
	for _, c := range readCorpus(b) {
		if c.Frame != loaded {
			frame, loaded = vision.RGBA(loadCorpusImage(b, c.Frame)), c.Frame
		}
		var m vision.Match
		var finds, recheck []time.Duration
		if template, err := vision.NewTemplate(loadCorpusImage(b, c.Template)); err == nil {
			q := vision.Query{Template: template, Screen: image.Pt(c.Screen[0], c.Screen[1])}
			finds = append(finds, fastest(func() { finder.Look(frame); m = finder.Find(q) }))
			if m.Found {
				var again vision.Match
				recheck = append(recheck, fastest(func() { again = finder.Recheck(q, m.Box) }))
				if !again.Found || again.Box != m.Box {
					fmt.Printf("%s: Find gave %v, Recheck %v: %s\n", c.ID, m.Box, again.Box, again.Detail())
				}
			}
		}
		outcome := c.outcome(m)
		if testing.Verbose() || outcome != "hit" && outcome != "refused" {
			fmt.Printf("%s %s %s/%s %s in %s %v: %s\n", outcome, c.ID, c.Kind, c.Variant, filepath.Base(c.Template), filepath.Base(c.Frame), finds, m.Detail())
		}
		for _, kind := range []string{c.Kind, "(all)"} {
			if tallies[kind] == nil {
				tallies[kind] = &tally{outcomes: map[string]int{}}
			}
			t := tallies[kind]
			t.outcomes[outcome]++
			t.finds, t.recheck = append(t.finds, finds...), append(t.recheck, recheck...)
		}
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "kind\thits\tmisses\twrong places\trefused\tfalse taps\tFind ms (median/p95)\tRecheck ms")
	for _, kind := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[kind]
		n := t.outcomes
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%d\t%s\t%s\n", kind, n["hit"], n["miss"], n["wrong place"], n["refused"], n["false tap"], spread(t.finds), spread(t.recheck))
	}
	w.Flush()
}

func (c corpusCase) outcome(m vision.Match) string {
	switch {
	case c.Box == nil && m.Found:
		return "false tap"
	case c.Box == nil:
		return "refused"
	case !m.Found:
		return "miss"
	case m.Box.Min.Add(m.Box.Max).Div(2).In(image.Rect(0, 0, c.Box[2], c.Box[3]).Add(image.Pt(c.Box[0], c.Box[1]))):
		return "hit"
	default:
		return "wrong place"
	}
}

// readCorpus returns the cases grouped by frame, since decoding is slow.
func readCorpus(b *testing.B) []corpusCase {
	file, err := os.Open(filepath.Join(*corpus, "cases.jsonl"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	var cases []corpusCase
	for decoder := json.NewDecoder(file); decoder.More(); {
		var c corpusCase
		if err := decoder.Decode(&c); err != nil {
			b.Fatal(err)
		}
		cases = append(cases, c)
	}
	slices.SortStableFunc(cases, func(a, b corpusCase) int { return strings.Compare(a.Frame, b.Frame) })
	return cases
}

func loadCorpusImage(b *testing.B, name string) image.Image {
	img, err := vision.Load(filepath.Join(*corpus, name))
	if err != nil {
		b.Fatal(err)
	}
	return img
}

// fastest is the best of three runs, which leaves out a template's first
// preparation and most of the machine's other load.
func fastest(run func()) time.Duration {
	best := time.Hour
	for range 3 {
		start := time.Now()
		run()
		best = min(best, time.Since(start))
	}
	return best
}

func spread(times []time.Duration) string {
	if len(times) == 0 {
		return "-"
	}
	slices.Sort(times)
	return fmt.Sprintf("%.2f / %.2f", times[len(times)/2].Seconds()*1000, times[len(times)*95/100].Seconds()*1000)
}
