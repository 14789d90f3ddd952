package vision_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"midwatch/internal/vision"
)

var (
	corpus = flag.String("corpus", "", "for BenchmarkCorpus, a folder of sets: folders that each have a cases.jsonl")
	peer   = flag.String("peer", "", "a command that is given a set and a file, and writes each case's id and ms there as JSON lines")
)

type corpusCase struct {
	ID, Frame, Template, Kind string
	Screen                    [2]int `json:"template_screen"`
	Box                       *[4]int
}

// A timing holds milliseconds by way of searching, for the 1080p cases of one sort.
type timing map[string][]float64

// The ways of searching.
const (
	byPeer    = "peer"
	running   = "running"
	fresh     = "fresh process"
	unmoved   = "unmoved, judged again"
	unchanged = "unmoved and unchanged"
)

// BenchmarkCorpus reports accuracy and times on labelled screenshots.
// docs/vision.md gives the format.
func BenchmarkCorpus(b *testing.B) {
	sets, _ := filepath.Glob(filepath.Join(*corpus, "*", "cases.jsonl"))
	if *corpus == "" || len(sets) == 0 {
		b.Skip("name a folder of sets with -corpus")
	}
	program := filepath.Join(b.TempDir(), "midwatch")
	if said, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, "midwatch/cmd/midwatch").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, said)
	}
	for _, file := range sets {
		s := set{b: b, dir: filepath.Dir(file), program: program, outcomes: map[string]map[string]int{}, times: map[string]timing{}}
		s.run(readLines[corpusCase](b, file))
		s.print()
	}
}

type set struct {
	b            *testing.B
	dir, program string
	outcomes     map[string]map[string]int // by kind
	times        map[string]timing         // by sort
}

func (s *set) run(cases []corpusCase) {
	slices.SortStableFunc(cases, func(a, b corpusCase) int { return strings.Compare(a.Frame, b.Frame) }) // decoding is slow
	var finder vision.Finder
	var frame *image.RGBA
	peers := s.peerTimes()
	for i, c := range cases {
		if i == 0 || c.Frame != cases[i-1].Frame {
			frame = vision.RGBA(s.load(c.Frame))
		}
		template, err := vision.NewTemplate(s.load(c.Template))
		if err != nil {
			s.count(c, vision.Match{})
			continue
		}
		q := vision.Query{Template: template, Screen: image.Pt(c.Screen[0], c.Screen[1])}
		var m vision.Match
		took := map[string]float64{running: again(func() { finder.Look(frame); m = finder.Find(q) })}
		if s.count(c, m); frame.Rect.Size() != image.Pt(1920, 1080) {
			continue
		}
		if took[fresh] = s.freshTime(c, m.Found); m.Found {
			var scout vision.Scout
			took[unmoved] = again(func() { finder.Look(frame); finder.Recheck(q, m.Box) })
			took[unchanged] = again(func() { scout.Look(frame); scout.Spot(q, vision.Wide) })
		}
		if ms, ok := peers[c.ID]; ok {
			took[byPeer] = ms
		}
		s.note(map[bool]string{true: "present", false: "absent or veiled"}[c.Box != nil], took)
		if c.Kind == "absent" {
			s.note("absent alone", took)
		}
	}
}

// again times the second of two runs: the first prepares the template.
func again(run func()) float64 {
	run()
	start := time.Now()
	run()
	return time.Since(start).Seconds() * 1e3
}

func (s *set) freshTime(c corpusCase, found bool) float64 {
	said, _ := exec.CommandContext(s.b.Context(), s.program, "find", "--json", "--screen", fmt.Sprintf("%dx%d", c.Screen[0], c.Screen[1]),
		filepath.Join(s.dir, c.Template), filepath.Join(s.dir, c.Frame)).Output() // it exits 1 if not found
	var answer struct {
		Found bool
		MS    float64 `json:"search_ms"`
	}
	if err := json.Unmarshal(said, &answer); err != nil || answer.Found != found {
		s.b.Errorf("%s: midwatch find said %s", c.ID, said)
	}
	return answer.MS
}

func (s *set) peerTimes() map[string]float64 {
	times, words, file := map[string]float64{}, strings.Fields(*peer), filepath.Join(s.b.TempDir(), "peer.jsonl")
	if len(words) == 0 {
		return nil
	}
	if said, err := exec.CommandContext(s.b.Context(), words[0], append(words[1:], s.dir, file)...).CombinedOutput(); err != nil {
		s.b.Fatalf("%v: %s", err, said)
	}
	for _, line := range readLines[struct {
		ID string
		MS float64
	}](s.b, file) {
		times[line.ID] = line.MS
	}
	return times
}

func (s *set) note(sort string, took map[string]float64) {
	if s.times[sort] == nil {
		s.times[sort] = timing{}
	}
	for way, ms := range took {
		s.times[sort][way] = append(s.times[sort][way], ms)
	}
}

func (s *set) count(c corpusCase, m vision.Match) {
	outcome := "wrong place"
	switch {
	case c.Box == nil && m.Found:
		outcome = "false tap"
	case c.Box == nil:
		outcome = "refused"
	case !m.Found:
		outcome = "miss"
	case m.Box.Min.Add(m.Box.Max).Div(2).In(image.Rect(0, 0, c.Box[2], c.Box[3]).Add(image.Pt(c.Box[0], c.Box[1]))):
		outcome = "hit"
	}
	if outcome != "hit" && outcome != "refused" {
		fmt.Printf("%s %s: %s in %s: %s\n", outcome, c.ID, filepath.Base(c.Template), filepath.Base(c.Frame), m.Detail())
	}
	for _, kind := range []string{c.Kind, "(all)"} {
		if s.outcomes[kind] == nil {
			s.outcomes[kind] = map[string]int{}
		}
		s.outcomes[kind][outcome]++
	}
}

func (s *set) print() {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "\n%s\thits\tmisses\twrong places\trefused\tfalse taps\n", filepath.Base(s.dir))
	for _, kind := range slices.Sorted(maps.Keys(s.outcomes)) {
		n := s.outcomes[kind]
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%d\t%d\n", kind, n["hit"], n["miss"], n["wrong place"], n["refused"], n["false tap"])
	}
	fmt.Fprintln(w, "\n1080p\t\tcases\tmedian ms\tp95 ms\ttimes the peer")
	for _, sort := range slices.Sorted(maps.Keys(s.times)) {
		for _, way := range []string{byPeer, running, fresh, unmoved, unchanged} {
			if ms := s.times[sort][way]; len(ms) > 0 {
				fmt.Fprintf(w, "%s\t%s\t%d\t%.3f\t%.2f\t%.1f\n", sort, way, len(ms), percentile(ms, 50), percentile(ms, 95), percentile(s.times[sort][byPeer], 50)/percentile(ms, 50))
			}
		}
	}
	w.Flush()
}

func percentile(values []float64, p int) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)*p/100]
}

func readLines[T any](b *testing.B, path string) (lines []T) {
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var line T
		if err := decoder.Decode(&line); err != nil {
			b.Fatal(err)
		}
		lines = append(lines, line)
	}
	return lines
}

func (s *set) load(name string) image.Image {
	img, err := vision.Load(filepath.Join(s.dir, name))
	if err != nil {
		s.b.Fatal(err)
	}
	return img
}
