//go:build linux

package godot_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"midwatch/internal/cli"
	"midwatch/internal/device"
	"midwatch/internal/report"
)

const example = "../../examples/godot"

func runExample(tb testing.TB, platform string) (result report.Result) {
	tb.Helper()
	data := tb.TempDir()
	var out strings.Builder
	cli.Main([]string{"run", example, "--platform", platform, "--data", data}, &out, &out)
	files, err := filepath.Glob(filepath.Join(data, "runs", "*", "result.json"))
	if err != nil || len(files) != 1 {
		tb.Fatalf("the run left %v (%v), and printed:\n%s", files, err, &out)
	}
	text, err := os.ReadFile(files[0])
	must(tb, err)
	must(tb, json.Unmarshal(text, &result))
	return result
}

func TestExample(t *testing.T) {
	t.Setenv("DISPLAY", display(t))
	for _, platform := range []string{"desktop", "bridge"} {
		t.Run(platform, func(t *testing.T) {
			result := runExample(t, platform)
			cases := result.Cycles[0].Cases
			if len(cases) != 14 {
				t.Errorf("%d cases ran, want 14", len(cases))
			}
			for _, c := range cases {
				hidden := c.Reason == "target_hidden" && strings.Contains(c.Detail, "LeftHud")
				if c.ID == "open-map" && !hidden || c.ID != "open-map" && c.Verdict != "PASS" {
					t.Errorf("%s is %s, %s: %s", c.ID, c.Verdict, c.Reason, c.Detail)
				}
			}
			if calls := result.Bridge.Calls; platform == "desktop" && (calls < 20 || calls > 115) {
				t.Errorf("%d calls to the bridge, want from 20 to 115", calls)
			}
		})
	}
}

// BenchmarkShare runs the example, and fails if the bridge takes over 3% of the time.
func BenchmarkShare(b *testing.B) {
	b.Setenv("DISPLAY", display(b))
	var bridge, whole float64
	for b.Loop() {
		result := runExample(b, "desktop")
		bridge, whole = bridge+result.Bridge.Seconds, whole+result.Seconds
	}
	b.ReportMetric(100*bridge/whole, "%bridge")
	if bridge > 0.03*whole {
		b.Errorf("the bridge took %.2f s of %.2f s", bridge, whole)
	}
}

// BenchmarkQuery asks for each of the example's paths on each of its screens,
// and fails unless that is 20 times as fast as a dump.
func BenchmarkQuery(b *testing.B) {
	text, err := os.ReadFile(filepath.Join(example, "suite.yaml"))
	must(b, err)
	paths := regexp.MustCompile(`widget: ([^,}]+)`).FindAllStringSubmatch(string(text), -1)
	g := launch(b, godot(b, example, "800x600"))
	var querying, dumping time.Duration
	var queries, dumps int
	for b.Loop() {
		for _, tab := range []device.WidgetPath{"Tabs/Market", "Tabs/Settings", "Tabs/Harbour"} {
			_, at := g.one(tab)
			must(b, g.dev.Send(g.ctx, device.Stroke{From: at, To: at}))
			began := time.Now()
			for _, path := range paths {
				g.one(device.WidgetPath(path[1]))
			}
			querying, queries = querying+time.Since(began), queries+len(paths)

			began = time.Now()
			tree, err := g.dev.Tree(g.ctx)
			must(b, err)
			dumping, dumps = dumping+time.Since(began), dumps+1
			if count := len(tree.Found[0]); count < 7455 {
				b.Fatalf("the example has only %d widgets", count)
			}
		}
	}
	query, dump := 1000*querying.Seconds()/float64(queries), 1000*dumping.Seconds()/float64(dumps)
	b.ReportMetric(query, "ms/query")
	b.ReportMetric(dump, "ms/dump")
	if dump < 20*query {
		b.Errorf("a query takes %.1f ms and a dump %.1f ms", query, dump)
	}
}
