package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"midwatch/internal/event"
)

func phone(d int) string { return fmt.Sprintf("phone-%02d", d) }

// lanesOf is a run that is yet to be merged. Its cycles are dealt in turn, three to each device.
func lanesOf(devices, cases int, reason func(device, cycle, n int) event.Reason) (run event.Run, lanes []event.Run) {
	whole := nightOf(3*devices, cases, allPass)
	run = event.Run{RunStarted: whole.RunStarted, End: whole.End, Rerun: append(whole.Rerun, "--device", "all")}
	run.Plan.Sharing = event.EachDevice
	for d := range devices {
		lane := nightOf(3, cases, func(cycle, n int) event.Reason { return reason(d, cycle, n) })
		lane.ID, lane.Device = run.ID+"/"+event.LaneDir(phone(d)), fmt.Sprint("serial", d)
		for i := range lane.Cycles {
			n := i*devices + d + 1
			lane.Cycles[i].N, lane.Frames[i].Cycle, lane.Samples[i].Cycle = n, n, n
		}
		lanes = append(lanes, lane)
	}
	return run, lanes
}

// labNight has a case that fails everywhere, one that fails on one phone, and one that
// failed in an attempt that lost its lease. One phone has no vitals, and one never began.
func labNight(devices, cases int) event.Run {
	run, lanes := lanesOf(devices, cases, func(device, _, n int) event.Reason {
		if n == 0 || n == 1 && device == 1 {
			return event.AnchorMissing
		}
		return event.AnchorMatched
	})
	lanes[1].Samples, lanes[1].End = nil, nil
	lanes[1].Cycles = append(lanes[1].Cycles, event.Cycle{N: 1, Unfinished: true, OpenCase: "case-3", Results: []event.Result{
		{Case: "case-2", Reason: event.Crashed, Detail: "The game was ended by SIGSEGV."},
	}})
	run.Notes = []event.Note{
		{Kind: event.CouldNotBegin, At: run.At, Device: "tablet", Detail: "it is locked"},
		{Kind: event.LeaseLost, At: run.At.Add(time.Minute), Device: phone(1), Cycle: 1},
		{Kind: event.WorkerLost, At: run.At.Add(time.Minute), Device: phone(1), Detail: "rack-2 has not been heard for 20s"},
	}
	return event.Merge(run, lanes)
}

// viewsOf is every view of a run, by name.
func viewsOf(t *testing.T, run event.Run) map[string]string {
	t.Helper()
	var summary, junit, markdown, result strings.Builder
	dir := t.TempDir()
	Summary(&summary, run, dir)
	for _, err := range []error{WriteJUnit(&junit, run), WriteMarkdown(&markdown, run, dir), WriteResult(&result, run, dir)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return map[string]string{
		"page": pageOf(t, run, dir), "summary": summary.String(), "junit": junit.String(),
		"markdown": markdown.String(), "result": result.String(), "brief": Brief(run, dir),
	}
}

func TestViewsTellEverywhereFromOnePhone(t *testing.T) {
	views := viewsOf(t, labNight(6, 5))
	for _, name := range []string{"page", "summary", "junit", "markdown"} {
		wantText(t, views[name], "on all 6 devices", "only on phone-01, of 6 devices", "uncounted attempt")
	}
	wantText(t, views["page"], "--device serial1 --case case-1", "See to 2 devices that dropped out", "anything on tablet, which ran no cycle",
		"on phone-01: memory, free storage, battery", "it broke off in case-3; the attempt on phone-00 counts", "Lease lost (cycle 1 on phone-01).")
	wantText(t, views["brief"], "on 7 devices", "Dropped out: phone-01, tablet")
	if flaky := newFindings(labNight(6, 5)).Flaky; len(flaky) != 1 || flaky[0] != (flakyCase{"case-2", 18, 1, 0}) {
		t.Errorf("flaky are %v, want only the case that both passed and failed on one phone", flaky)
	}

	var result Result
	if err := json.Unmarshal([]byte(views["result"]), &result); err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintln(len(result.Cycles), result.Cycles[1].Device, result.Devices[1].State, result.Devices[1].Verdicts[event.Fail],
		result.Devices[6].State, result.Uncounted[0].Cases[0].Verdict, result.Notes[1].Kind, len(result.Devices[0].Vitals.Samples))
	wantText(t, got, "18 phone-01 lost 7 could_not_begin FAIL lease_lost 3")
}

func TestALostWorkersUnheardAttemptIsNotMeasured(t *testing.T) {
	run := labNight(3, 4)
	wantText(t, strings.Join(deviceGaps(run), "\n"), "what phone-01 did after its worker was lost, which may hold a FAIL", "--attach "+run.ID)
	for i := range run.Lanes {
		run.Lanes[i].End = run.End
	}
	if keys := unheard(run); keys != nil {
		t.Errorf("%q were heard to their end", keys)
	}
}

func TestAnUncountedBlockedIsNoTroubleAndAMissingCycleIsNamed(t *testing.T) {
	run, lanes := lanesOf(2, 2, func(int, int, int) event.Reason { return event.AnchorMatched })
	lanes[1].Cycles[2] = event.Cycle{N: 1, Abandoned: true, Results: []event.Result{{Case: "case-0", Reason: event.DeviceLost}}}
	views := viewsOf(t, event.Merge(run, lanes))
	wantText(t, views["page"], "Inconclusive", "Run what was left undone", "1 cycle with no attempt that counts: 6", "it was abandoned")
	if strings.Contains(views["page"], `id="rig"`) || strings.Contains(views["junit"], "device_lost") {
		t.Error("an uncounted BLOCKED is shown as a result of the run")
	}
}

func TestTheChainsOfASplitCycleAreNoRepetitions(t *testing.T) {
	run, lanes := lanesOf(2, 2, func(int, int, int) event.Reason { return event.AnchorMissing })
	run.Plan = event.Plan{Cycles: 2, Sharing: event.SplitChains}
	for d := range lanes {
		lanes[d].Cycles = []event.Cycle{{N: d + 1, Results: lanes[d].Cycles[0].Results[d : d+1]}}
	}
	views := viewsOf(t, event.Merge(run, lanes))
	for _, name := range []string{"page", "summary", "junit"} {
		wantText(t, views[name], "in 1 of 1 cycle, on phone-01, with no other device to compare")
	}
	wantText(t, views["page"], "differences between devices, since the cases were shared out")
}

func TestALookIsOddOnlyBesideItsOwnDevices(t *testing.T) {
	run, lanes := lanesOf(2, 1, func(int, int, int) event.Reason { return event.AnchorMatched })
	for d, groups := range [][]int{{1, 1, 1}, {1, 1, 2}} {
		for i, group := range groups {
			lanes[d].Snapshots = append(lanes[d].Snapshots, event.Snapshot{Cycle: lanes[d].Cycles[i].N, Case: "case-0", Name: "shop", Group: group, Uncompared: "no reference"})
		}
	}
	views := viewsOf(t, event.Merge(run, lanes))
	wantText(t, views["page"], "Look at 1 changed screen<", "first in cycle 6 on phone-01", "--group 3")
	if n := strings.Count(views["summary"], "looks unlike"); n != 1 {
		t.Errorf("%d odd looks in:\n%s", n, views["summary"])
	}
}

func TestARunWithNoDeviceYetHasViews(t *testing.T) {
	run, _ := lanesOf(2, 2, func(int, int, int) event.Reason { return event.AnchorMatched })
	views := viewsOf(t, event.Merge(run, nil))
	wantText(t, views["page"], "No device took part", "6 cycles with no attempt that counts")
	wantText(t, views["result"], `"devices": []`, `"uncounted": []`, `"notes": []`)
}

func TestARunOnOneDeviceSaysNothingOfOthers(t *testing.T) {
	for name, text := range viewsOf(t, nightOf(6, 3, nightShapes()["chequered"])) {
		if strings.Contains(text, "devices") || strings.Contains(text, "uncounted") {
			t.Errorf("the %s speaks of devices", name)
		}
	}
}

func TestLanesShowWholeLinesThatNameTheirDevice(t *testing.T) {
	var out strings.Builder
	var lanes sync.WaitGroup
	p := NewProgress(&out)
	p.run = event.RunStarted{Plan: event.Plan{Cycles: 800}, Cases: make([]event.Case, 1)}
	for d := range 8 {
		lanes.Go(func() {
			for n := d + 1; n <= 400; n += 8 {
				lane := p.Lane(phone(d))
				lane.Show(event.CycleStarted{Cycle: n})
				lane.Show(event.CaseEnded{Cycle: n, Result: event.Result{Case: phone(d), Reason: event.Crashed, Detail: phone(d)}})
				lane.Show(event.CycleEnded{Cycle: n})
			}
		})
	}
	lanes.Wait()
	for n := range 400 {
		wantText(t, out.String(), fmt.Sprintf("[%[1]s] cycle %[2]d  FAIL      %[1]s  crashed\n    [%[1]s] %[1]s\n", phone(n%8), n+1))
	}
	p.Width = 120
	wantText(t, p.bar(time.Time{}), strings.Repeat("█", 15)+strings.Repeat("░", 15)+" 400/800 on 8 devices", "FAIL 400")
}

func TestDevicesInChromium(t *testing.T) {
	tab := newChromiumTab(t)
	for _, devices := range []int{2, 60} {
		run := labNight(devices, 5)
		run.Lanes[0].DeviceName, run.Notes[0].Detail, run.Notes[0].Device = oddText, oddText, oddText
		tab.do(chromedp.Navigate(publish(t, run, t.TempDir()) + "report.html"))
		tab.want(`[...document.querySelector(".cross tbody").rows].map(r => r.querySelectorAll("td.FAIL").length)`, fmt.Sprintf("%d,1,1", devices))
		tab.want(`[...document.links].filter(a => a.hash && !document.querySelector(a.hash))`, "")
		tab.want(`(document.querySelectorAll("details").forEach(d => d.open = true), document.querySelectorAll("#planted").length)`, "0")
		for scheme, width := range map[string]int64{"light": 320, "dark": 1280} {
			tab.look(scheme, width)
			tab.want(`document.documentElement.scrollWidth - document.documentElement.clientWidth`, "0")
			tab.want(faintText, "")
		}
	}
}

func BenchmarkDevicesPage(b *testing.B) {
	run, dir := labNight(60, 126), b.TempDir()
	for b.Loop() {
		b.ReportMetric(float64(len(pageOf(b, run, dir)))/1000, "kB")
	}
}
