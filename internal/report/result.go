// Package report holds the views of a run: result.json, the summary and the
// live progress. They read events and the record, and decide nothing.
package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/verdict"
)

// A Result is result.json. docs/commands.md describes its fields, which
// programs rely on: they may be added to, and never changed.
type Result struct {
	Format     int            `json:"format"`
	Run        string         `json:"run"`
	Mode       event.Mode     `json:"mode"`
	Outcome    event.Outcome  `json:"outcome"`
	Why        []string       `json:"why"`
	Seconds    float64        `json:"seconds"`
	Dir        string         `json:"dir"`
	Started    time.Time      `json:"started"`
	Suite      string         `json:"suite"`
	SuiteHash  string         `json:"suite_hash"`
	Build      string         `json:"build"`
	Platform   string         `json:"platform"`
	DeviceName string         `json:"device_name"`
	Known      []knownBug     `json:"known"`
	Cycles     []cycleJSON    `json:"cycles"`
	Crashes    []crashJSON    `json:"crashes"`
	Incidents  []incidentJSON `json:"incidents"`
	Snapshots  []seriesJSON   `json:"snapshots"`
	Warnings   []warningJSON  `json:"warnings"`
	Gone       []warningJSON  `json:"warnings_gone"`
	Frames     []framesJSON   `json:"frames"`
	Bridge     bridgeJSON     `json:"bridge"`
	Unreached  []unreached    `json:"unreached_widgets"`
	Gauges     []gauge        `json:"gauges"`
	Abnormal   []abnormalJSON `json:"abnormal"`
	Vitals     vitalsJSON     `json:"vitals"`
	Gates      []gateJSON     `json:"gates"`
	Unmeasured []string       `json:"unmeasured"`

	Calibration *event.Standing `json:"calibration"`

	sharedJSON
}

type cycleJSON struct {
	N         int        `json:"n"`
	Device    string     `json:"device"`
	Seconds   float64    `json:"seconds"`
	Setup     float64    `json:"setup"`
	Recovery  float64    `json:"recovery"`
	Abandoned bool       `json:"abandoned"`
	Why       string     `json:"why,omitempty"` // it does not count
	Cases     []caseJSON `json:"cases"`
}

type caseJSON struct {
	ID         string        `json:"id"`
	Verdict    event.Verdict `json:"verdict"`
	Reason     event.Reason  `json:"reason"`
	Detail     string        `json:"detail"`
	Evidence   string        `json:"evidence"`
	Seconds    float64       `json:"seconds"`
	Taps       int           `json:"taps"`
	Retaps     int           `json:"retaps"`
	Fallbacks  int           `json:"fallbacks"`
	Popups     int           `json:"popups"`
	Time       splitJSON     `json:"time"`
	Harness    choresJSON    `json:"harness"`
	Resolution float64       `json:"resolution"`
	Pictures   []string      `json:"pictures,omitempty"`
}

type splitJSON struct {
	Product  float64 `json:"product"`
	Waits    float64 `json:"waits"`
	Harness  float64 `json:"harness"`
	Recovery float64 `json:"recovery"`
}

type choresJSON struct {
	Capture float64 `json:"capture"`
	Search  float64 `json:"search"`
	Input   float64 `json:"input"`
	Bridge  float64 `json:"bridge"`
}

type crashJSON struct {
	Reason event.Reason `json:"reason"`
	Cycle  int          `json:"cycle"`
	Device string       `json:"device,omitempty"`
	Detail string       `json:"detail"`
}

type incidentJSON struct {
	Cycle      int          `json:"cycle"`
	Device     string       `json:"device,omitempty"`
	Case       string       `json:"case"`
	Cause      event.Reason `json:"cause"`
	Detail     string       `json:"detail"`
	Rungs      []event.Rung `json:"rungs"`
	Worked     event.Rung   `json:"worked"`
	CasesLost  int          `json:"cases_lost"`
	CyclesLost int          `json:"cycles_lost"`
	Seconds    float64      `json:"seconds"`
	Film       []string     `json:"film"`
}

type gateJSON struct {
	Name   string `json:"name"`
	Held   *bool  `json:"held"`
	Detail string `json:"detail"`
}

// WriteResult writes the result of a run whose files are in dir. Cycles go out
// one at a time, since the whole text of a long run is too large to hold.
func WriteResult(w io.Writer, run event.Run, dir string) error {
	var frame, piece bytes.Buffer
	if err := WriteJSON(&frame, withoutCycles(run, dir)); err != nil {
		return err
	}
	const opening = "\n  \"cycles\": [" // no JSON string holds a line break
	head, tail, _ := strings.Cut(frame.String(), opening)
	if _, err := io.WriteString(w, head+opening); err != nil {
		return err
	}
	enc := newEncoder(&piece, "    ")
	for i, c := range run.Cycles {
		piece.WriteString("\n    ")
		if err := enc.Encode(newCycleJSON(run, c)); err != nil {
			return err
		}
		if piece.Truncate(piece.Len() - len("\n")); i < len(run.Cycles)-1 {
			piece.WriteString(",")
		} else {
			piece.WriteString("\n  ")
		}
		if _, err := piece.WriteTo(w); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, tail)
	return err
}

func withoutCycles(run event.Run, dir string) Result {
	conclusion := verdict.Conclude(run)
	return Result{
		Format: 1, Run: run.ID, Mode: run.Mode, Outcome: conclusion.Outcome, Why: append([]string{}, conclusion.Why...),
		Seconds: seconds(length(run)), Dir: dir, Started: run.At,
		Suite: run.Suite, SuiteHash: run.SuiteHash, Build: run.Build, Platform: run.Platform,
		DeviceName: run.DeviceName, Known: knownBugs(run),
		Cycles:    []cycleJSON{},
		Crashes:   each(run.Crashes, func(c event.Crash) crashJSON { return crashJSON{c.Reason(), c.Cycle, c.Device, c.Detail} }),
		Incidents: each(run.Incidents, newIncidentJSON),
		Snapshots: newSnapshotsJSON(run, dir),
		Warnings:  each(warningsOf(run, false), newWarningJSON),
		Gone:      each(warningsOf(run, true), newWarningJSON),
		Frames:    each(run.Frames, newFramesJSON),
		Bridge:    newBridgeJSON(run),
		Gauges:    gauges(run),
		Abnormal:  each(run.Abnormal, newAbnormalJSON),
		Gates:     each(conclusion.Gates, func(g verdict.Gate) gateJSON { return gateJSON(g) }),
		Vitals:    newVitalsJSON(run),
		Unreached: unreachedWidgets(run), Unmeasured: unmeasured(run, conclusion.Gates),

		Calibration: run.Calibration, sharedJSON: newSharedJSON(run),
	}
}

func newCycleJSON(run event.Run, c event.Cycle) cycleJSON {
	return cycleJSON{
		N: c.N, Device: cmp.Or(c.Device, run.Device), Seconds: seconds(c.Took), Setup: seconds(c.Setup), Recovery: seconds(c.Recovery),
		Abandoned: c.Abandoned, Cases: each(c.Results, newCaseJSON),
	}
}

func newCaseJSON(r event.Result) caseJSON {
	return caseJSON{
		ID: r.Case, Verdict: r.Verdict(), Reason: r.Reason, Detail: r.Detail, Evidence: r.Proof.String(),
		Seconds: seconds(r.Time.Total()), Taps: r.Taps, Retaps: r.Retaps, Fallbacks: r.Fallbacks, Popups: r.Popups, Pictures: r.Pictures,
		Time:    splitJSON{seconds(r.Time.Product), seconds(r.Time.Waits), seconds(r.Time.Harness), seconds(r.Time.Recovery)},
		Harness: choresJSON{seconds(r.Harness.Capture), seconds(r.Harness.Search), seconds(r.Harness.Input), seconds(r.Harness.Bridge)}, Resolution: seconds(r.Resolution),
	}
}

func newIncidentJSON(i event.Incident) incidentJSON {
	return incidentJSON{
		Cycle: i.Cycle, Device: i.Device, Case: i.Case, Cause: i.Cause, Detail: i.Detail, Rungs: append([]event.Rung{}, i.Rungs...), Worked: i.Worked,
		CasesLost: i.CasesLost, CyclesLost: i.CyclesLost, Seconds: seconds(i.Took), Film: append([]string{}, i.Film...),
	}
}

// WriteJSON writes one of the documents that --json prints.
func WriteJSON(w io.Writer, document any) error { return newEncoder(w, "").Encode(document) }

func newEncoder(w io.Writer, margin string) *json.Encoder {
	enc := json.NewEncoder(w)
	enc.SetIndent(margin, "  ")
	enc.SetEscapeHTML(false)
	return enc
}

func seconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }
