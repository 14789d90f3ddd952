package process

import (
	"testing"
	"time"
)

func TestCPUTimeInStat(t *testing.T) {
	if got, err := CPUTimeInStat("7 (a) 1 (b) S 1 7 7 0 -1 4194560 900 0 3 0 100 20 3 4 20 0 9 0"); got != 1270*time.Millisecond || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := CPUTimeInStat("cat: /proc/7/stat: Permission denied"); err == nil {
		t.Error("a complaint was read as a time")
	}
}

func TestCPUTimeIsThatOfTheWholeTree(t *testing.T) {
	game, err := Start(Spec{Command: []string{"sh", "-c", `(while :; do :; done) & wait`}, Dir: t.TempDir()}, NewOutput())
	if err != nil {
		t.Fatal(err)
	}
	var used time.Duration
	for deadline := time.Now().Add(30 * time.Second); used < 100*time.Millisecond; time.Sleep(10 * time.Millisecond) {
		if used, err = CPUTime(t.Context(), game); err != nil || time.Now().After(deadline) {
			t.Errorf("the child's work was never counted: %v, %v", used, err)
			break
		}
	}
	if err := game.Stop(t.Context()); err != nil {
		t.Fatal(err)
	}
}
