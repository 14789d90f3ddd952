package tally

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"midwatch/internal/event"
)

var (
	engineLogs = flag.String("logs", "", "a folder of engine logs, with their counts.tsv")
	loghub     = flag.String("loghub", "", "a checkout of logpai/loghub")
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func table(path string, comma rune) [][]string {
	r := csv.NewReader(bytes.NewReader(must(os.ReadFile(path))))
	r.Comma, r.LazyQuotes = comma, true
	return must(r.ReadAll())
}

// throughput reads the text over and over, up to a size.
func throughput(b *testing.B, o Options, text []byte, size int) {
	times := max(1, size/len(text))
	for b.Loop() {
		copies := make([]io.Reader, times)
		for i := range copies {
			copies[i] = bytes.NewReader(text)
		}
		t := New(o)
		if err := t.Read(b.Context(), io.MultiReader(copies...)); err != nil {
			b.Fatal(err)
		}
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		b.ReportMetric(float64(int(m.HeapAlloc)-cap(text))/1e6, "MB-held")
		b.ReportMetric(float64(len(t.EndCycle())), "kinds")
	}
	b.ReportMetric(float64(b.N*times*bytes.Count(text, []byte("\n")))/b.Elapsed().Seconds()/1e6, "Mlines/s")
}

// madeLog has a warning with a stack, and an error, in every ten lines.
func madeLog() (text []byte) {
	for i := range 10000 {
		for j := range 6 {
			text = fmt.Appendf(text, "21:00:%02d.123 [info] entity %d moved to (%d.5, 12.25) in zone harbour\n", j, i, i*j)
		}
		text = fmt.Appendf(text, "WARNING: texture res://art/tile_%d.png took %d ms to load\n   at: load (core/io/loader.cpp:283)\n", i, i%90)
		text = fmt.Appendf(text, "NullReferenceException: Object reference not set to an instance of an object\n  at Shop.Buy () [0x%05x] in <9f2c>:0\n", i)
	}
	return text
}

func BenchmarkLines(b *testing.B) {
	b.Run("warnings", func(b *testing.B) { throughput(b, Options{}, madeLog(), 100<<20) })
	b.Run("all", func(b *testing.B) { throughput(b, Options{All: true}, madeLog(), 100<<20) })
}

func BenchmarkTwoGigabytes(b *testing.B) { throughput(b, Options{Lines: true}, madeLog(), 2<<30) }

func BenchmarkMillionKinds(b *testing.B) {
	var text []byte
	for i := range 1_000_000 {
		text = fmt.Appendf(text, "WARNING: nothing is called %s here\n", lettersFor(i))
	}
	throughput(b, Options{}, text, 0)
}

func BenchmarkEngineLogs(b *testing.B) {
	if *engineLogs == "" {
		b.Skip("needs -logs")
	}
	for _, row := range table(filepath.Join(*engineLogs, "counts.tsv"), '\t')[1:] {
		b.Run(row[0], func(b *testing.B) {
			text := must(os.ReadFile(filepath.Join(*engineLogs, row[0])))
			if text[0] < 0xfe {
				throughput(b, Options{}, text, 50<<20)
			}
			counts := map[event.Level]int{}
			for _, k := range read(b, Options{}, string(text)) {
				counts[k.Level] += k.Count
			}
			warnings, errors := counts[event.WarningLevel], counts[event.ErrorLevel]
			b.ReportMetric(float64(warnings), "warnings")
			b.ReportMetric(float64(errors), "errors")
			if row[3] == "records" && (strconv.Itoa(warnings) != row[1] || strconv.Itoa(errors) != row[2]) {
				b.Errorf("%d warnings and %d errors, want %s and %s", warnings, errors, row[1], row[2])
			}
		})
	}
}

// BenchmarkLoghub reports grouping accuracy: the share of messages whose group
// has exactly the members of their labelled one.
func BenchmarkLoghub(b *testing.B) {
	if *loghub == "" {
		b.Skip("needs -loghub")
	}
	sets, mean := must(filepath.Glob(filepath.Join(*loghub, "*", "*_2k.log_structured.csv"))), 0.0
	for _, path := range sets {
		rows := table(path, ',')
		content, label := slices.Index(rows[0], "Content"), slices.Index(rows[0], "EventId")
		ours, theirs, both := map[string]int{}, map[string]int{}, map[[2]string]int{}
		for _, row := range rows[1:] {
			template := string(appendTemplate(nil, readLead(row[content]).message))
			ours[template]++
			theirs[row[label]]++
			both[[2]string{template, row[label]}]++
		}
		right := 0
		for pair, n := range both {
			if ours[pair[0]] == n && theirs[pair[1]] == n {
				right += n
			} else if testing.Verbose() {
				b.Logf("%s %s %d/%d/%d %s", filepath.Base(filepath.Dir(path)), pair[1], n, theirs[pair[1]], ours[pair[0]], pair[0])
			}
		}
		accuracy := float64(right) / float64(len(rows)-1)
		name, _, _ := strings.Cut(filepath.Base(path), "_")
		b.ReportMetric(accuracy, name)
		mean += accuracy / float64(len(sets))
	}
	b.ReportMetric(mean, "mean")
}
