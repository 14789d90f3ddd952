package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/event"
)

type calibrationDoc struct {
	Converged   bool
	Result, Dir string
	Streak      int
	Outside     []struct{ Case string }
	Open        []struct {
		Case, Likely, Detail string
		Pictures, Log        []string
	}
}

func (c *call) calibration() (doc calibrationDoc) {
	c.tb.Helper()
	if err := json.Unmarshal(c.stdout.Bytes(), &doc); err != nil {
		c.tb.Fatalf("standard output is not one JSON document: %v\n%s\n%s", err, c.stdout.String(), c.stderr.String())
	}
	return doc
}

func TestCalibratingTheDemoWithThreePlantedFaults(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	midwatch(t, dir, "demo", "--export", ".").wantStatus(0)
	const lobby = "cases/1-lobby.yaml"
	for _, name := range []string{"2-world", "3-bag", "4-shop"} {
		if err := os.Remove(filepath.Join(dir, "cases", name+".yaml")); err != nil {
			t.Fatal(err)
		}
	}
	edit := func(file, old, text string) {
		t.Helper()
		was := readFile(t, dir, file)
		wantText(t, was, old)
		writeFile(t, dir, file, strings.Replace(was, old, text, 1))
	}
	good, _, _ := strings.Cut(readFile(t, dir, lobby), "- id: rename-hero")
	writeFile(t, dir, lobby, good+"- {id: by-hand}\n")
	faults := []struct{ id, file, right, wrong, likely, seen string }{
		{"choose-hero", lobby, "rpc: SelectHero,", "rpc: SelectHeroes,", "other_lines", "<- SelectHero"},
		{"open-mail", lobby, "- id: open-mail\n", "- id: mail-again\n  at: lobby\n  steps: [{tap: mail}, {expect: {rpc: ListMail}}]\n" +
			"- {id: open-mail, steps: [{expect: {rpc: ListMail, since: launch, within: 1s}}]}\n- id: read-mail\n", "shared_anchor", "mail-again"},
		{"claim-gift", "suite.yaml", "  open-sky:", "  claim:\n  open-sky:", "unmapped_target", "claim"},
	}
	for _, f := range faults {
		edit(f.file, f.right, f.wrong)
	}

	midwatch(t, dir, "calibrate").wantStatus(1)
	open := midwatch(t, dir, "diagnose", "--json").wantStatus(0).calibration().Open
	if len(open) != len(faults) || len(open[0].Pictures) == 0 || len(open[0].Log) == 0 {
		t.Fatalf("want three open failures with their evidence, got %+v", open)
	}
	t.Log(midwatch(t, dir, "diagnose").stdout.String())
	for i, f := range faults {
		if got := open[i]; got.Case != f.id || got.Likely != f.likely || !strings.Contains(got.Detail, f.seen) {
			t.Errorf("got %+v, want %s explained as %s", got, f.id, f.likely)
		}
		edit(f.file, f.wrong, f.right)
		refused(t, dir, "calibrate", "refused", f.id, "claim-gift")
		midwatch(t, dir, "diagnose", f.id, "--cause", "planted: "+f.likely, "--fix", "put it back").wantStatus(0)
	}
	refused(t, dir, "calibrate --passes 1", "does not change")
	for i, status := range []int{3, 0} {
		doc := midwatch(t, dir, "calibrate", "--json").wantStatus(status).calibration()
		if doc.Streak != i+1 || doc.Converged != (status == 0) || fmt.Sprint(doc.Outside) != "[{by-hand}]" {
			t.Fatalf("clean pass %d gave %+v", i+1, doc)
		}
		wantText(t, readFile(t, doc.Dir, "result.json"), `"mode": "calibration"`)
	}
	ledger := readFile(t, dir, "calibration.txt")
	t.Log(ledger)
	wantText(t, ledger, `cause="planted: other_lines" fix="put it back"`, `case=choose-hero changed="case choose-hero was edited"`, "target claim was edited")

	c := midwatch(t, dir, "run", "--case", "log-in", "--json").wantStatus(0)
	if got := c.result().Calibration; got == nil || got.State != event.Converged {
		t.Errorf("the report's calibration is %+v", got)
	}
	wantText(t, readFile(t, c.result().Dir, "report.html"), "has not changed since", "No earlier run to compare with")

	writeFile(t, dir, "images/next-hero.png", readFile(t, dir, "images/play.png"))
	c = midwatch(t, dir, "run", "--case", "log-in", "--json").wantStatus(0)
	wantText(t, c.stderr.String(), "1 case has changed since: choose-hero")
	writeFile(t, dir, "calibration.txt", "")
	if again := midwatch(t, dir, "report", "--format", "json").wantStatus(0).result(); fmt.Sprint(again.Calibration) != fmt.Sprint(c.result().Calibration) {
		t.Errorf("the report now says %+v", again.Calibration)
	}
}

func TestASuiteWithAMemoryGateCanConverge(t *testing.T) {
	t.Parallel()
	midwatch(t, gated("{memory: {growth: 1GB}}").write(t), "calibrate", "--passes", "1").wantStatus(0)
}
