package cli_test

import (
	"regexp"
	"strings"
	"testing"
)

// slowDemo exports the demo with its game at four frames a second, and returns the folder.
func slowDemo(tb testing.TB) string {
	tb.Helper()
	dir := tb.TempDir()
	midwatch(tb, dir, "demo", "--export", ".").wantStatus(0)
	text := strings.ReplaceAll(readFile(tb, dir, "suite.yaml"), "demo, game]", "demo, game, --fps, '4']")
	writeFile(tb, dir, "suite.yaml", regexp.MustCompile(`(?m)^limits:.*`).ReplaceAllString(text, "limits: {find: 30s, within: 30s, react: 500ms, stall: 20s}"))
	return dir
}

func TestADroppedTapIsRepeatedThoughTwoFramesOutlastReact(t *testing.T) {
	t.Parallel()
	wantText(t, midwatch(t, slowDemo(t), "run", "--case", "sort-bag", "--json").wantStatus(0).stdout.String(), `"retaps": 1`)
}
