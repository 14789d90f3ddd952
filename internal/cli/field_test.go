package cli_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// The table names a test as `package.TestName`, with any of its parts after it in italics.
func TestTheTableOfFaultsNamesTestsThatExist(t *testing.T) {
	sources := map[string]string{} // by the last name of their folder
	code := os.DirFS("..")
	err := fs.WalkDir(code, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, "_test.go") {
			sources[path.Base(path.Dir(name))] += readFile(t, "..", name)
		}
		return err
	})
	table := readFile(t, "../../docs/faults.md")
	named := regexp.MustCompile("`(\\w+)\\.(Test\\w+)`((?:,? \\*[^*]+\\*)*)").FindAllStringSubmatch(table, -1)
	if err != nil || len(named) == 0 || len(named) != strings.Count(table, ".Test") {
		t.Fatalf("%d names could be read: %v", len(named), err)
	}
	for _, m := range named {
		_, body, found := strings.Cut(sources[m[1]], "\nfunc "+m[2]+"(")
		if body, _, _ = strings.Cut(body, "\n}\n"); !found {
			t.Errorf("%s has no %s", m[1], m[2])
		}
		for i, part := range strings.Split(m[3], "*") {
			if i%2 == 1 && !strings.Contains(body, `"`+part+`"`) {
				t.Errorf("%s has no part %q", m[2], part)
			}
		}
	}
}

func TestMisleadingScreens(t *testing.T) {
	t.Parallel()
	const buy = "cases: [{id: a, steps: [{tap: buy}, {expect: {rpc: Buy}}"
	play(t, []scenario{{
		name:   "a veiled button with a point",
		stage:  stage{game: "start: show buy; veil next", cases: "targets: {buy: {image: images/buy.png, point: [240, 88]}}\n" + buy + "]}]"},
		status: 3, want: "target_not_found", says: []string{"there but dimmed (brightness x0.", "whole picture is darker", `"taps": 0`},
	}, {
		name:  "a screen that follows late",
		stage: stage{game: "start: show buy\ntap buy: log <- Buy; after 2s; hide buy; show reward", cases: buy + ", {see: {target: reward, within: 20s}}]}]"},
		want:  "anchor_matched", says: []string{`"retaps": 0`}, then: happened("tap buy", 1),
	}, {
		name:   "nothing has gone from a black picture",
		stage:  stage{game: "start: show buy\ntap buy: log <- Buy; black", cases: buy + ", {gone: buy}]}]"},
		status: 3, want: "capture_failed",
	}})
}
