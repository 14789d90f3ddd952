package cli_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/lab"
	"midwatch/internal/lab/hub"
	"midwatch/internal/testgame/puppet"
)

// A smallLab is a hub and one worker, which alone knows the secret PIN.
type smallLab struct {
	*testing.T
	url, hubData, workerData string
	env                      []string
}

func openSmallLab(t *testing.T) smallLab {
	t.Helper()
	const token = "a token that is long enough for any hub"
	l := smallLab{T: t, hubData: t.TempDir(), workerData: t.TempDir(), env: append(withoutPhones(t), lab.TokenVariable+"="+token)}
	h, err := hub.Start(t.Context(), hub.Config{Listen: "127.0.0.1:0", Dir: l.hubData, Token: token})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	l.url = h.URL()
	worker := l.start(l.workerData, "lab", "work", "--lab", l.url, "--name", "rack", "--device", "one", "--label", "tier=low", "--set", "PIN=swordfish", "--data", ".")
	t.Cleanup(func() { worker.kill() })
	return l
}

func (l smallLab) start(dir string, args ...string) *call { return startWith(l.T, dir, l.env, args...) }

// holds reports whether a file of that name, or any, under a folder holds a text.
func (smallLab) holds(dir, name, text string) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (name == "" || entry.Name() == name) {
			content, _ := os.ReadFile(path)
			found = found || strings.Contains(string(content), text)
		}
		return nil
	})
	return found
}

func TestLabRunDetachesAndAttaches(t *testing.T) {
	t.Parallel()
	l := openSmallLab(t)
	s := shop
	s.game = "start: show bag\ntap bag: log <- Bag"
	s.cases = "secrets: [PIN]\ncases:\n  - {id: bag, title: '${WHO} ${PIN}', steps: [{tap: bag}, {expect: {rpc: Bag}}]}\n"
	dir := s.write(t)
	writeFile(t, dir, ".env", "PIN=swordfish")
	wantText(t, l.start(dir, "run", "--lab", l.url, "--set", "PIN=swordfish").wait().wantStatus(2).stderr.String(), "secrets do not travel")
	refused(t, dir, "run --detach", "needs a hub")
	refused(t, dir, "run --attach 1", "no such run")

	var left struct{ Attach []string }
	c := l.start(dir, "run", "--lab", l.url, "--label", "tier=low", "--set", "WHO=qa1", "--cycles", "2", "--detach", "--json").wait().wantStatus(0)
	if err := json.Unmarshal(c.stdout.Bytes(), &left); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the second cycle", func() bool { return l.holds(l.hubData, "", `"cycle_ended","event":{"Cycle":2`) })
	if l.holds(l.hubData, "", "swordfish") {
		t.Error("the hub has the secret")
	}
	for range 2 { // the second time, the hub has forgotten it
		wantReasons(l.start(t.TempDir(), append(left.Attach[1:], "--json")...).wait().wantStatus(0), "anchor_matched", "anchor_matched")
	}
	if !l.holds(filepath.Join(dir, ".midwatch", "runs"), "game.log", "<- Bag") {
		t.Error("the game's log did not come back")
	}
	refused(t, dir, "run --resume", "nothing to resume")
}

func TestLabRunOutlivesItsClientAndEndsOnAnInterrupt(t *testing.T) {
	t.Parallel()
	l := openSmallLab(t)
	dir := shop.write(t)
	c := l.start(dir, "run", "--lab", l.url, "--cycles", "2")
	eventually(t, "the second case", func() bool { return l.holds(l.workerData, puppet.Diary, "tap buy") })
	c.kill()

	c = prepare(t, dir, l.env, "run", "--resume", "--json")
	said := filepath.Join(t.TempDir(), "said")
	file, err := os.Create(said)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	c.cmd.Stderr = file
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "it to attach", func() bool { return strings.Contains(readFile(t, said), "Resuming run") })
	if err := c.cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	wantReasons(c.wait().wantStatus(3), stoppedCycle)
	wantText(t, readFile(t, said), "it was interrupted", "report.html")
	refused(t, dir, "run --resume", "nothing to resume")
}
