package forecast

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func file(tb testing.TB, text string) string {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "h.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func TestHistoriesReadAlike(t *testing.T) {
	want := []Run{{"9", []Timing{{Part{Key: "café"}, 1.5}}}, {"10", []Timing{{Part{Key: "café"}, 1200.25}}}}
	for name, text := range map[string]string{
		"plain":        "run,case,seconds\n9,café,1.5\n10,café,1200.25",
		"spreadsheet":  "\ufeffTimes;;\r\n;;\r\nRun;CASE;Seconds\r\n9;Café;1,5\r\n;;\r\n10;CAFÉ;1.200,25\r\n",
		"quoted":       "seconds, case, run, note\n\"1,5\", café, 9,\n\"1,200.25\", \"café\", 10, x\n",
		"Windows-1252": "run\tcase\tseconds\r9\tcaf\xe9\t1.5\r10\tcaf\xe9\t1200.25\r",
		"retried":      "run,case,seconds\n10,café,1200\n9,café,1.5\n10,café,0.25\n",
	} {
		got, err := ReadHistory(file(t, text))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestBadHistoriesNameTheLine(t *testing.T) {
	const header = "run,case,seconds\n"
	for text, want := range map[string]string{
		"":                        "h.csv:1: no header",
		header:                    "h.csv:1: no row",
		header + "1,a,1,5":        "h.csv:2: the header has 3 fields and this row 4",
		header + "1,a":            "h.csv:2: the header has 3 fields and this row 2",
		header + "1,,2":           "h.csv:2: the run or the case is empty",
		header + "1,a,1\n\n2,a,x": `h.csv:4: "x" is not`,
		header + "1,a,NaN":        `h.csv:2: "NaN" is not`,
		header + "1,a,-1":         `h.csv:2: "-1" is not`,
	} {
		if _, err := ReadHistory(file(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
