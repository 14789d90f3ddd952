package forecast

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

var durations = flag.String("durations", "", "history CSV files for BenchmarkAccuracy, separated by commas")

func BenchmarkAccuracy(b *testing.B) {
	if *durations == "" {
		b.Skip("give -durations")
	}
	for path := range strings.SplitSeq(*durations, ",") {
		b.Run(filepath.Base(path), func(b *testing.B) {
			history, err := ReadHistory(path)
			if err != nil {
				b.Fatal(err)
			}
			var r Backtest
			for b.Loop() {
				r = Replay(history)
			}
			for name, s := range map[string]Score{"model": r.Model, "jenkins": r.Jenkins, "additive": r.Additive} {
				b.ReportMetric(100*s.Error, name+"-error-%")
				b.ReportMetric(100*s.Coverage, name+"-held-%")
				b.ReportMetric(s.Bound, name+"-bound/actual")
			}
			b.ReportMetric(100*r.Alarms.At, "flagged-at-%")
			b.ReportMetric(100*r.Alarms.AtPartEnd, "flagged-at-part-end-%")
			b.ReportMetric(100*float64(r.Alarms.False)/float64(r.Model.Runs-r.Alarms.Overruns), "false-alarms-%")
		})
	}
}

func BenchmarkMillionRows(b *testing.B) {
	for _, cases := range []int{10, 200, 10_000} {
		b.Run(fmt.Sprint(cases, " cases"), func(b *testing.B) {
			random, text := rand.New(rand.NewPCG(1, 2)), bytes.NewBufferString("run,case,seconds\n")
			for row := range 1_000_000 {
				fmt.Fprintf(text, "%d,case-%d,%.3f\n", row/cases, row%cases, 5+random.ExpFloat64())
			}
			path := file(b, text.String())
			for b.Loop() {
				history, err := ReadHistory(path)
				if err != nil {
					b.Fatal(err)
				}
				Predict(history, history[0].Plan())
			}
		})
	}
}
