package record_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/report"
)

// The suite's name in testdata/first, which lay in the suite's folder.
const earlierSuite = ".."

// openEarlier opens a copy of a data folder that an earlier version wrote, and lists its runs.
func openEarlier(t *testing.T) (s *record.Store, ids []string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/first")); err != nil {
		t.Fatal(err)
	}
	s = must(record.Open(t.Context(), dir))(t)
	t.Cleanup(func() { _ = s.Close() })
	for _, entry := range must(os.ReadDir(record.RunsDir(dir)))(t) {
		ids = append(ids, entry.Name())
	}
	return s, ids
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Gob and JSON pass over a stored field that no longer has a home, with no error. So
// first.txt lists every value that was read when the folder was new, and each must still come.
func TestAnEarlierFolderReadsWhole(t *testing.T) {
	s, ids := openEarlier(t)
	var got []string
	add := func(name string, value any) { got = append(got, facts(name, reflect.ValueOf(value))...) }
	for i, id := range ids {
		add(fmt.Sprintf("run%d", i+1), must(s.Load(t.Context(), id))(t))
		add(fmt.Sprintf("orders%d", i+1), must(s.Orders(t.Context(), id))(t))
	}
	add("nights", must(s.Nights(t.Context(), earlierSuite))(t))
	add("timings", must(s.Timings(t.Context(), earlierSuite, "pc", ""))(t))
	unfinished, _, err := s.Unfinished(t.Context(), earlierSuite, "")
	add("unfinished", must(unfinished, err)(t))

	slices.Sort(got)
	for line := range strings.Lines(string(must(os.ReadFile("testdata/first.txt"))(t))) {
		line = strings.TrimRight(line, "\r\n")
		if _, found := slices.BinarySearch(got, line); !found {
			t.Errorf("no longer read: %s", line)
		}
	}
}

// facts lists the values inside v that are not zero, each with its path.
func facts(path string, v reflect.Value) (lines []string) {
	if v.IsZero() {
		return nil
	}
	if at, ok := reflect.TypeAssert[time.Time](v); ok {
		return []string{path + " = " + at.UTC().Format(time.RFC3339Nano)}
	}
	switch v.Kind() {
	case reflect.Pointer:
		return facts(path, v.Elem())
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				lines = append(lines, facts(path+"."+field.Name, value)...)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			lines = append(lines, facts(fmt.Sprintf("%s[%d]", path, i), v.Index(i))...)
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			lines = append(lines, facts(fmt.Sprintf("%s[%v]", path, key), value)...)
		}
	default:
		return []string{fmt.Sprintf("%s = %#v", path, v)}
	}
	return lines
}

func TestAnEarlierFolderStillGivesItsReports(t *testing.T) {
	s, ids := openEarlier(t)
	wants := [][]string{
		{`"mode": "calibration"`},
		{`"outcome": "passed"`, "texture", "Öffnen 勇者", "001-buy-shop.png", `"p95_ms"`},
		{`"outcome": "failed"`, "anchor_missing", "price table", "SKY-142", "needs 40 players"},
		{`"outcome": "failed"`, `"build": "1.2"`, `"build": "1.1"`},
		{`"sharing": "chains"`, "devices/a", "devices/b"},
		{`"outcome": "inconclusive"`},
	}
	if len(ids) != len(wants) {
		t.Fatalf("the runs are %v", ids)
	}
	for i, id := range ids {
		run, folder := must(s.Load(t.Context(), id))(t), s.Folder(id)
		var all strings.Builder
		for _, format := range report.Formats() {
			if err := format.Write(&all, run, folder.Dir); err != nil {
				t.Errorf("%s as %s: %v", id, format.Name, err)
			}
		}
		for _, want := range wants[i] {
			if !strings.Contains(all.String(), want) {
				t.Errorf("the reports of %s lack %q", id, want)
			}
		}
		for _, snapshot := range run.Snapshots {
			if snapshot.Picture != "" {
				must(fs.Stat(os.DirFS(folder.Dir), filepath.ToSlash(snapshot.Picture)))(t)
			}
		}
	}
}

func TestANewRunLooksBackOnAnEarlierFolder(t *testing.T) {
	s, ids := openEarlier(t)
	start := must(s.Load(t.Context(), ids[3]))(t).RunStarted
	start.At = start.At.Add(24 * time.Hour)
	j := must(s.NewRun(t.Context(), start.At, record.Orders{Suite: earlierSuite}))(t)
	defer j.Close()
	start.ID = j.ID
	if err := j.Append(t.Context(), start); err != nil {
		t.Fatal(err)
	}
	past := must(s.Load(t.Context(), j.ID))(t).Past
	if first := past.Failing[event.Failure{Case: "buy", Reason: event.AnchorMissing}]; first.Run != ids[2] || past.LastGood == nil || past.LastGood.Run != ids[1] {
		t.Errorf("of the runs %v, it looks back on %+v", ids, past)
	}
}
