package cli_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"midwatch/internal/demo"
	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/needs"
	"midwatch/internal/report"
)

// checkpoint holds a cycle until the test lets it pass, and may have the game's server log an error.
const checkpoint = `
echo "$MIDWATCH_LAB_TOKEN" >"$HOST/at-$1-$MIDWATCH_CYCLE"
until [ -e "$HOST/pass-$1-$MIDWATCH_CYCLE" ]; do sleep 0.1; done
if [ -e "$HOST/fail-$1-$MIDWATCH_CYCLE" ]; then echo ledger mismatch >>"$HOST/server.log"; fi
`

// heldDemo writes the demo's suite with a secret for the hero's name, and a checkpoint before and after the world's cases.
func heldDemo(t *testing.T, dir string) {
	if err := demo.Basic.Export(dir); err != nil {
		t.Fatal(err)
	}
	edit := func(name, pattern, with string) {
		text, old := readFile(t, dir, name), regexp.MustCompile(pattern)
		if !old.MatchString(text) {
			t.Fatalf("the demo's %s no longer has %s", name, pattern)
		}
		writeFile(t, dir, name, old.ReplaceAllLiteralString(text, with))
	}
	edit("cases/1-lobby.yaml", `title: Giving the hero a name\s+tags: \[`, "tags: [smoke, ")
	edit("cases/1-lobby.yaml", `Wren Ashby`, "${HERO}")
	edit("suite.yaml", `(?m)^limits: .*`, "secrets: [HERO]\nlimits: {find: 20s, within: 20s, react: 1s, stall: 2m, launch: 2m, case: 3m, cycle: 5m}")
	edit("suite.yaml", `logs: \[output\]`, `logs: [output, "${HOST}/server.log"]
    actions: {first: [sh, checkpoint.sh, first], second: [sh, checkpoint.sh, second]}`)
	writeFile(t, dir, "checkpoint.sh", checkpoint)
	const held = "- {id: %s-checkpoint, only: [bridge], tags: [smoke], at: world, steps: [run: %[1]s, %s tap: bag, expect: {state: Bag}]}"
	writeFile(t, dir, "cases/1z.yaml", fmt.Sprintf(held, "first", "forbid: {log: ledger mismatch},"))
	writeFile(t, dir, "cases/2z.yaml", fmt.Sprintf(held, "second", ""))
}

func (h *host) work() {
	h.touch("server.log")
	h.start([]string{"HOST=" + h.home, "HERO=" + h.secret}, "lab", "work", "--lab", hubURL, "--name", h.name)
}

// heldAt waits for the worker to come to a checkpoint, in a cycle from that number on, and returns the cycle.
func (h *host) heldAt(point string, from int) (cycle int) {
	h.t.Helper()
	h.await(fmt.Sprintf("%s at the %s checkpoint of a cycle from %d", h.name, point, from), func() bool {
		found, _ := filepath.Glob(fmt.Sprintf("%s/at-%s-[%d-9]", h.home, point, from))
		if len(found) > 0 {
			cycle, _ = strconv.Atoi(found[0][len(found[0])-1:])
		}
		return cycle > 0
	})
	return cycle
}

// pass lets the worker play these cycles to their end.
func (h *host) pass(cycles ...int) {
	for _, n := range cycles {
		h.touch(fmt.Sprint("pass-first-", n))
		h.touch(fmt.Sprint("pass-second-", n))
	}
}

func noted(run event.Run, kind event.NoteKind, device string) bool {
	return slices.ContainsFunc(run.Notes, func(n event.Note) bool { return n.Kind == kind && n.Device == device })
}

func TestALabLosesNothingInChaos(t *testing.T) {
	t.Parallel()
	needs.OwnMachine(t, func() {
		s := newSite(t)
		hub, desk := s.add("hub"), s.add("desk")
		killed, frozen, parted := s.add("killed"), s.add("frozen"), s.add("parted")
		workers := []*host{killed, frozen, parted}
		hub.start(nil, "lab", "serve", "--listen", hubAddress)
		hub.awaitSaying("with TLS", 1)
		for _, w := range workers {
			w.work()
		}
		heldDemo(t, filepath.Join(desk.home, "suite"))
		desk.start(nil, "run", "suite", "--lab", hubURL, "--cycles", "6", "--lease", "8s", "--tag", "smoke")
		wantStrangersRefused(s)
		lost := map[*host]int{}
		for _, w := range workers {
			lost[w] = w.heldAt("first", 1)
			w.wantTokenWithheld()
		}

		// With the hub dead, a worker plays on. It dies with verdicts that only its own disk has.
		hub.end(syscall.SIGKILL)
		killed.touch(fmt.Sprint("pass-first-", lost[killed]))
		killed.heldAt("second", 1)
		killed.end(syscall.SIGKILL)
		unsent := map[*host][]event.Result{killed: killed.unsent()}
		frozen.awaitSaying("the hub is out of reach", 1)
		parted.awaitSaying("the hub is out of reach", 1)
		hub.start(nil, "lab", "serve", "--listen", hubAddress)
		frozen.awaitSaying("the hub is back", 1)
		parted.awaitSaying("the hub is back", 1)

		// The other two fall silent, and each meets a FAIL that no other attempt will.
		frozen.signalAll(syscall.SIGSTOP)
		unplugged := time.Now()
		parted.unplug()
		for _, w := range []*host{frozen, parted} {
			w.touch(fmt.Sprint("fail-first-", lost[w]))
			w.pass(lost[w])
		}
		parted.awaitSaying(" 1 FAIL", 1)
		parted.awaitSaying("the hub is out of reach", 2)
		unsent[parted] = parted.unsent()
		s.await("all three to be taken for lost", func() bool {
			run := desk.recorded()
			return !slices.ContainsFunc(workers, func(w *host) bool { return !noted(run, event.WorkerLost, w.name) })
		})

		// That takes longer than a lease, so the first to come back plays all three cycles again.
		restarted := time.Now()
		killed.work()
		killed.pass(1, 2, 3)
		for n := range 3 {
			killed.awaitSaying("killed.2: cycle", n+1)
		}
		killed.heldAt("first", 4)
		frozen.signalAll(syscall.SIGCONT)
		parted.plug()
		frozen.heldAt("first", 4)
		parted.heldAt("first", 4)
		if s.wantNoLeak(); len(holding(hub.home, `<- Rename`)) == 0 {
			t.Error("the hub's files show no game's log, so they could not show a leak")
		}
		for _, w := range workers {
			w.pass(4, 5, 6)
		}
		desk.wait().wantStatus(1)
		for _, h := range append(workers, hub) {
			h.end(syscall.SIGTERM).wantStatus(0)
			h.wantNothingLeft()
		}
		s.wantNoLeak()

		run := desk.recorded()
		dir := filepath.Join(desk.home, "data", "runs", run.ID)
		wantCounted(t, run, "frozen", "killed.2", "killed.2", "killed.2", "killed.2", "parted")
		if passes := run.Tally()[event.Pass]; passes != 6*len(run.Cases) || len(run.Uncounted) != 3 {
			t.Errorf("%v of 6 times %d cases, and %d uncounted attempts", run.Tally(), len(run.Cases), len(run.Uncounted))
		}
		for _, w := range workers {
			wantPrintedOnRecord(w, run)
			if left := w.unsent(); len(left) > 0 {
				t.Errorf("%s still has %d results", w.name, len(left))
			}
		}
		for w, results := range unsent {
			wantOnRecord(t, attemptOf(t, run, w.name, lost[w]), results)
		}
		wantAllEvidence(t, dir, run)

		var result report.Result
		s.must(json.Unmarshal([]byte(readFile(t, dir, "result.json")), &result))
		page := readFile(t, dir, "report.html")
		wantText(t, page, "Hub away", "3 uncounted attempts, with 2 FAIL", "contact was lost with frozen, killed, parted",
			"was killed or its host went down", "this is killed, after it joined the run again",
			"lost for a time, and came back", "silent for too long, so the cycle was played again")
		wantNote(t, run, event.HubAway, "")
		if !slices.ContainsFunc(run.Notes, func(n event.Note) bool {
			return n.Kind == event.HubAway && n.Device == parted.name && n.At.After(unplugged)
		}) {
			t.Errorf("the partition is not in %+v", run.Notes)
		}
		for _, w := range workers {
			attempt := fmt.Sprintf("cycle %d on %s", lost[w], w.name)
			wantText(t, page, "Worker lost ("+attempt, "Lease lost ("+attempt)
			if fails := attemptOf(t, run, w.name, lost[w]).Tally()[event.Fail]; (fails == 1) != (w != killed) {
				t.Errorf("%d FAIL in %s", fails, attempt)
			}
		}
		for _, n := range run.Notes {
			if n.Device == "killed.2" && n.At.Before(restarted) {
				t.Errorf("a note is older than its lane: %+v", n)
			}
		}
		for _, text := range []string{page, desk.output(), readFile(t, dir, "result.json"), readFile(t, dir, "junit.xml")} {
			wantText(t, text, "ledger mismatch")
		}
		if len(result.Cycles) != 6 || len(result.Uncounted) != 3 || len(result.Notes) != len(run.Notes) || result.Outcome != "failed" {
			t.Errorf("result.json has %d cycles, %d uncounted and %d notes, and says %s", len(result.Cycles), len(result.Uncounted), len(result.Notes), result.Outcome)
		}
	})
}

func wantStrangersRefused(s *site) {
	if answer := s.greet(s.token, true); answer != "PONG" {
		s.t.Errorf("the right token over TLS got %q", answer)
	}
	if answer := s.greet(s.token, false); answer == "PONG" {
		s.t.Error("the hub took a plain connection")
	}
	wrong := rand.Text()
	wantText(s.t, s.greet(wrong, true), "Authorization Violation")
	for _, command := range []string{"work --name stranger --data stranger", "status"} {
		c := startWith(s.t, s.dir, []string{lab.TokenVariable + "=" + wrong}, strings.Fields("lab "+command+" --lab "+hubURL)...).wait().wantStatus(2)
		said := c.stdout.String() + c.stderr.String()
		if wantText(s.t, said, "refused", lab.TokenVariable); strings.Contains(said, wrong) {
			s.t.Errorf("lab %s printed its token", command)
		}
	}
}

func attemptOf(t *testing.T, run event.Run, lane string, n int) event.Cycle {
	t.Helper()
	attempts := run.Attempts()
	i := slices.IndexFunc(attempts, func(c event.Cycle) bool { return c.Device == lane && c.N == n })
	if i < 0 {
		t.Fatalf("cycle %d on %s is not on record", n, lane)
	}
	return attempts[i]
}

// wantPrintedOnRecord checks that a worker printed just the cycles of its own that the record has to their end.
func wantPrintedOnRecord(w *host, run event.Run) {
	printed := regexp.MustCompile(`\S+: cycle \d+: .* BLOCKED`).FindAllString(w.output(), -1)
	var recorded []string
	for _, c := range run.Attempts() {
		if tally := c.Tally(); c.Whole() && strings.HasPrefix(c.Device, w.name) {
			recorded = append(recorded, fmt.Sprintf("%s: cycle %d: %d PASS, %d FAIL, %d BLOCKED", c.Device, c.N, tally[event.Pass], tally[event.Fail], tally[event.Blocked]))
		}
	}
	slices.Sort(printed)
	if slices.Sort(recorded); !slices.Equal(printed, recorded) {
		w.t.Errorf("%s printed %q, and the record has %q", w.name, printed, recorded)
	}
}

func wantOnRecord(t *testing.T, attempt event.Cycle, journalled []event.Result) {
	t.Helper()
	if len(journalled) < 2 {
		t.Errorf("%s journalled %d results while it was alone", attempt.Device, len(journalled))
	}
	for _, want := range journalled {
		if !slices.ContainsFunc(attempt.Results, func(r event.Result) bool {
			return r.Case == want.Case && r.Reason == want.Reason && r.Detail == want.Detail && len(r.Pictures) == len(want.Pictures)
		}) {
			t.Errorf("%s journalled %s for %s, which is not on record", attempt.Device, want.Reason, want.Case)
		}
	}
}

// wantAllEvidence checks each attempt's log, each picture on record, and each file that the page links to.
func wantAllEvidence(t *testing.T, dir string, run event.Run) {
	t.Helper()
	var pictures []string
	for _, c := range run.Attempts() {
		wantText(t, readFile(t, dir, c.Dir(), "game.log"), `name="***"`, "<- EnterWorld")
		for _, r := range c.Results {
			if pictures = append(pictures, r.Pictures...); r.Trace != nil {
				pictures = append(pictures, r.Trace.Film...)
			}
			if r.Verdict() == event.Fail && len(r.Pictures) == 0 {
				t.Errorf("the FAIL in %s has no picture", c.Dir())
			}
		}
	}
	for _, s := range run.Snapshots {
		pictures = append(pictures, s.Picture, s.Marked)
	}
	for _, name := range slices.DeleteFunc(pictures, func(name string) bool { return name == "" }) {
		if _, _, err := image.Decode(strings.NewReader(readFile(t, dir, name))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	links := regexp.MustCompile(`(?:href|src)="\./(devices/[^"#]+)`).FindAllStringSubmatch(readFile(t, dir, "report.html"), -1)
	for _, link := range links {
		if _, err := os.Stat(filepath.Join(dir, link[1])); err != nil {
			t.Error(err)
		}
	}
	if len(links) == 0 {
		t.Error("the page links to no evidence")
	}
}
