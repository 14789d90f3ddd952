package ocr

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/draw"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var corpus = flag.String("corpus", "", "a folder with labels.tsv and sets of cases, for BenchmarkText")

type textCase struct {
	Frame, Template, Variant string
	Box                      *[4]int
	label                    string
}

// BenchmarkText reports accuracy and times on labelled screenshots.
// docs/text.md gives the format.
func BenchmarkText(b *testing.B) {
	if *corpus == "" {
		b.Skip("name a folder of cases with -corpus")
	}
	outcomes := map[string]int{}
	var first, next, changed, same []time.Duration
	var reader Reader
	var frame *image.RGBA
	loaded := ""
	for _, c := range readCases(b) {
		find := func(times *[]time.Duration) Match {
			start := time.Now()
			m, err := reader.Find(b.Context(), frame, Query{Text: c.label})
			if err != nil {
				b.Fatal(err)
			}
			*times = append(*times, time.Since(start))
			return m
		}
		var m Match
		if c.Frame == loaded {
			m = find(&next)
		} else {
			reader, frame, loaded = Reader{}, loadFrame(b, c.Frame), c.Frame
			m = find(&first)
			frame.Pix[0] ^= 1
			find(&changed)
		}
		find(&same)
		outcome := c.outcome(m)
		outcomes[outcome]++
		if testing.Verbose() || outcome != "found" && outcome != "refused" {
			fmt.Printf("%s: %q in %s (%s): %s\n", outcome, c.label, filepath.Base(c.Frame), c.Variant, m.Detail)
		}
	}
	fmt.Printf("present: %d found, %d missed, %d wrong places\nabsent: %d refused, %d false taps\n",
		outcomes["found"], outcomes["missed"], outcomes["wrong place"], outcomes["refused"], outcomes["false tap"])
	fmt.Printf("median/p95: new screen %s, another label %s, same lines in a changed frame %s, same frame %s\n",
		spread(first), spread(next), spread(changed), spread(same))
}

func (c textCase) outcome(m Match) string {
	switch {
	case c.Box == nil && m.Found:
		return "false tap"
	case c.Box == nil:
		return "refused"
	case !m.Found:
		return "missed"
	case centre(m.Box).In(image.Rect(c.Box[0], c.Box[1], c.Box[0]+c.Box[2], c.Box[1]+c.Box[3])):
		return "found"
	}
	return "wrong place"
}

func spread(times []time.Duration) string {
	if len(times) == 0 {
		return "not measured"
	}
	slices.Sort(times)
	return fmt.Sprintf("%d/%d ms", times[len(times)/2].Milliseconds(), times[len(times)*95/100].Milliseconds())
}

// readCases returns the cases whose template has a label, grouped by frame.
func readCases(b *testing.B) (cases []textCase) {
	table, err := os.ReadFile(filepath.Join(*corpus, "labels.tsv"))
	if err != nil {
		b.Fatal(err)
	}
	labels := map[string]string{}
	for row := range strings.Lines(string(table)) {
		template, label, _ := strings.Cut(strings.TrimSpace(row), "\t")
		labels[template] = label
	}
	sets, _ := filepath.Glob(filepath.Join(*corpus, "*", "cases.jsonl"))
	for _, set := range sets {
		rows, err := os.ReadFile(set)
		if err != nil {
			b.Fatal(err)
		}
		for row := range strings.Lines(string(rows)) {
			var c textCase
			if err := json.Unmarshal([]byte(row), &c); err != nil {
				b.Fatal(err)
			}
			if c.label = labels[filepath.Base(c.Template)]; c.label != "" {
				c.Frame = filepath.Join(filepath.Dir(set), c.Frame)
				cases = append(cases, c)
			}
		}
	}
	slices.SortStableFunc(cases, func(a, b textCase) int { return strings.Compare(a.Frame, b.Frame) })
	return cases
}

func loadFrame(tb testing.TB, path string) *image.RGBA {
	file, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	picture, _, err := image.Decode(file)
	if err != nil {
		tb.Fatal(err)
	}
	frame := image.NewRGBA(picture.Bounds())
	draw.Draw(frame, frame.Rect, picture, frame.Rect.Min, draw.Src)
	return frame
}
