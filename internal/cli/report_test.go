package cli_test

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"midwatch/internal/needs"
)

const oneGoodCase = "cases: [{id: up, steps: [{expect: {log: ready}}]}]\n"

func TestReportIsMadeAgainFromTheRecord(t *testing.T) {
	t.Parallel()
	dir := stage{game: "start: log ready", cases: oneGoodCase}.write(t)
	wantText(t, midwatch(t, dir, "report").wantStatus(2).stderr.String(), "holds no run")
	r := midwatch(t, dir, "run", "--json").wantStatus(0).result()
	for _, name := range []string{"report.html", "junit.xml", "result.json"} {
		first := readFile(t, r.Dir, name)
		if err := os.Remove(filepath.Join(r.Dir, name)); err != nil {
			t.Fatal(err)
		}
		if midwatch(t, dir, "report").wantStatus(0); readFile(t, r.Dir, name) != first {
			t.Errorf("%s differs from the one that the run wrote", name)
		}
	}
	for _, which := range []string{r.Run, r.Dir, filepath.Join(r.Dir, "report.html"), dir} {
		wantText(t, midwatch(t, dir, "report", which, "--format", "markdown").wantStatus(0).stdout.String(), "Passed", r.Run, "judged 1 of 1 case")
	}
	wantText(t, midwatch(t, dir, "report", "19990101-000000").wantStatus(2).stderr.String(), "no run 19990101-000000")
	wantText(t, midwatch(t, dir, "report", "--format", "pdf").wantStatus(2).stderr.String(), "markdown")
}

func TestNotify(t *testing.T) {
	t.Parallel()
	needs.Program(t, "sh", "dash")
	type message struct{ Text, Event, Outcome string }
	var calls atomic.Int32
	got := make(chan message, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var m message
		if calls.Add(1) == 1 || json.NewDecoder(r.Body).Decode(&m) != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		got <- m
	}))
	defer server.Close()
	dir := stage{game: "start: log FATAL <!channel> hunter2", cases: oneGoodCase + `secrets: [WORD]
notify: {webhook: "${HOOK}", command: [sh, -c, 'echo "$MIDWATCH_EVENT $MIDWATCH_OUTCOME" >> told']}`}.write(t)
	startWith(t, dir, []string{"HOOK=" + server.URL + "/unguessable"}, "run", "--cycles", "3", "--set", "WORD=hunter2").wait().wantStatus(1)

	if len(got) != 2 {
		t.Fatalf("%d messages, want one for the danger and one for the end", len(got))
	}
	danger, end := <-got, <-got
	if danger.Event != "danger" || end.Outcome != "failed" {
		t.Errorf("got %+v and %+v", danger, end)
	}
	wantText(t, danger.Text, "Cycle 1", "&lt;!channel&gt; ***")
	wantText(t, end.Text, "Failed", "report.html")
	wantText(t, readFile(t, dir, "told"), "danger \nended failed\n")
	err := filepath.WalkDir(filepath.Join(dir, ".midwatch"), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			if text := readFile(t, path); strings.Contains(text, "unguessable") || strings.Contains(text, "hunter2") {
				t.Errorf("%s holds a secret", path)
			}
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}

	server.Close()
	writeFile(t, dir, "script.txt", "start: log ready")
	said := midwatch(t, dir, "run", "--set", "WORD=hunter2", "--set", "HOOK="+server.URL+"/unguessable").wantStatus(0).stderr.String()
	if wantText(t, said, "cannot be reached"); strings.Contains(said, "unguessable") {
		t.Errorf("the webhook's address is shown:\n%s", said)
	}
	if out := midwatch(t, dir, "report", "--format", "html").stdout.String() + readFile(t, dir, ".midwatch", "midwatch.db"); strings.Contains(out, "unguessable") {
		t.Error("the webhook's address is stored")
	}
}
