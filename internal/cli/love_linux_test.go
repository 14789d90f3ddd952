package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/needs"
)

// loveExample copies the example and its bridge, puts a Lua error before the
// given text of the game if there is one, and returns the suite's folder.
func loveExample(t *testing.T, breakAt string) string {
	t.Helper()
	needs.Program(t, "love", "love")
	root := t.TempDir()
	for _, folder := range []string{"examples/love", "bridges/love"} {
		if err := os.CopyFS(filepath.Join(root, folder), os.DirFS("../../"+folder)); err != nil {
			t.Fatal(err)
		}
	}
	dir := filepath.Join(root, "examples/love")
	if breakAt != "" {
		writeFile(t, dir, "game/main.lua", strings.Replace(readFile(t, dir, "game/main.lua"), breakAt, `error("the hull is breached") `+breakAt, 1))
	}
	return dir
}

func TestLoveExamplePasses(t *testing.T) {
	t.Parallel()
	needs.Program(t, "Xvfb", "xvfb")
	for _, platform := range []string{"bridge", "desktop"} {
		t.Run(platform, func(t *testing.T) {
			r := midwatch(t, loveExample(t, ""), "run", ".", "--json", "--platform", platform).wantStatus(0).result()
			if got, want := reasons(r), strings.TrimSpace(strings.Repeat("anchor_matched ", 5)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestLoveScriptErrorIsCrashed(t *testing.T) {
	t.Parallel()
	for reason, breakAt := range map[string]string{"crashed": `enter("River")`, "launch_failed": "graphics.setBackgroundColor"} {
		t.Run(reason, func(t *testing.T) {
			c := midwatch(t, loveExample(t, breakAt), "run", ".", "--json", "--case", "play").wantStatus(1)
			if got := reasons(c.result()); got != reason || !strings.Contains(c.result().Cycles[0].Cases[0].Detail, "the hull is breached") {
				t.Errorf("got %s, want %s with the error's text\n%s", got, reason, c.stdout.String())
			}
		})
	}
}
