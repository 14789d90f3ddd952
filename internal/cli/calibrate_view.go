package cli

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"midwatch/internal/calibrate"
	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/record"
	"midwatch/internal/report"
	"midwatch/internal/rig"
)

// A ledgerView is what calibrate and diagnose print.
type ledgerView struct {
	ledger         *calibrate.Ledger
	platform, data string
	json           bool
	brief          bool // open failures are only named

	result   calibrate.Result // of the pass just made, if any
	run, dir string
}

type ledgerJSON struct {
	Format    int                  `json:"format"`
	Mode      event.Mode           `json:"mode"`
	Ledger    string               `json:"ledger"`
	Platform  string               `json:"platform"`
	Result    calibrate.Result     `json:"result,omitempty"`
	Run       string               `json:"run,omitempty"`
	Dir       string               `json:"dir,omitempty"`
	Converged bool                 `json:"converged"`
	State     event.Trust          `json:"state"`
	Passes    int                  `json:"passes"`
	Streak    int                  `json:"streak"`
	Needed    int                  `json:"needed"`
	Changed   []string             `json:"changed"`
	Outside   []calibrate.Outsider `json:"outside"`
	Open      []openFailure        `json:"open"`
	Diagnosed []*calibrate.Failure `json:"diagnosed"`
}

type openFailure struct {
	*calibrate.Failure
	Advice   string   `json:"advice"`
	Pictures []string `json:"pictures"`
	Log      []string `json:"log"`
}

func (v ledgerView) document(ctx context.Context) ledgerJSON {
	p := v.ledger.Progress(v.platform)
	doc := ledgerJSON{
		Format: 1, Mode: event.Calibration, Ledger: v.ledger.Path, Platform: v.platform, Result: v.result, Run: v.run, Dir: v.dir,
		Converged: p.State == event.Converged, State: p.State, Passes: p.Passes, Streak: p.Streak, Needed: v.ledger.Needed,
		Changed: p.Changed, Outside: p.Outside, Open: []openFailure{}, Diagnosed: []*calibrate.Failure{},
	}
	var run event.Run
	for _, f := range v.ledger.Failures() {
		if f.Cause != "" {
			doc.Diagnosed = append(doc.Diagnosed, f)
			continue
		}
		if run.ID != f.Run {
			run = event.Run{}
			if f.Run != "" {
				run, _, _ = archive{data: v.data}.run(ctx, f.Run) // the pass may have been another host's
			}
		}
		doc.Open = append(doc.Open, withEvidence(f, run, filepath.Join(record.RunsDir(rig.RealPath(v.data)), run.ID)))
	}
	return doc
}

func withEvidence(f *calibrate.Failure, run event.Run, dir string) openFailure {
	open, kept := openFailure{f, f.Likely.Advice(), []string{}, []string{}}, record.Kept(dir)
	for _, cycle := range run.Cycles {
		for _, r := range cycle.Results {
			if r.Case != f.Case {
				continue
			}
			pictures := r.Pictures
			for _, i := range run.Incidents { // a route that was walked after the cases has only its film
				if r.Reason == event.NoRoute && len(r.Pictures) == 0 && i.Case == r.Case && len(i.Film) > 0 {
					pictures = i.Film[len(i.Film)-1:]
				}
			}
			for _, picture := range pictures {
				if picture != "" && kept(picture) {
					open.Pictures = append(open.Pictures, filepath.Join(dir, picture))
				}
			}
			if r.Trace != nil {
				open.Log = append(open.Log, r.Trace.Log...)
			}
		}
	}
	return open
}

func (v ledgerView) show(ctx context.Context, w io.Writer) error {
	ctx, cancel := errand(ctx)
	defer cancel()
	doc := v.document(ctx)
	if v.json {
		return report.WriteJSON(w, doc)
	}
	const mostLines = 5
	var out strings.Builder
	var ids []string
	for _, f := range doc.Open {
		if ids = append(ids, f.Case); v.brief {
			continue
		}
		fmt.Fprintf(&out, "%s  %s, in pass %d\n  Likely   %s: %s\n  Seen     %s\n", f.Case, f.Reason, f.Pass, f.Likely, f.Advice, f.Detail)
		for _, picture := range f.Pictures {
			fmt.Fprintf(&out, "  Picture  %s\n", picture)
		}
		for _, line := range f.Log[max(0, len(f.Log)-mostLines):] {
			fmt.Fprintf(&out, "  Log      %.200s\n", line)
		}
		out.WriteString("\n")
	}
	for _, f := range doc.Diagnosed {
		if f.Mark != "" {
			fmt.Fprintf(&out, "Marked        %s, of pass %d: %s\n", f.Case, f.Pass, f.Mark)
		}
	}
	for _, o := range doc.Outside {
		fmt.Fprintf(&out, "Outside       %s (%s)\n", o.Case, o.Reason)
	}
	if doc.Result == calibrate.Partial || doc.Result == calibrate.Incomplete {
		fmt.Fprintf(&out, "This pass was %s, and does not count.\n", doc.Result)
	}
	switch {
	case len(ids) > 0:
		fmt.Fprintf(&out, "NOT CONVERGED: no diagnosis yet for %s.\nGive each one with `midwatch diagnose [SUITE] CASE --cause TEXT --fix TEXT`.\n", strings.Join(ids, ", "))
	case doc.Converged:
		fmt.Fprintf(&out, "CONVERGED on %s: %d of %d clean passes in a row.\n", doc.Platform, min(doc.Streak, doc.Needed), doc.Needed)
	case doc.Passes == 0:
		fmt.Fprintf(&out, "No pass has been made on %s. Make one with `midwatch calibrate`.\n", doc.Platform)
	default:
		fmt.Fprintf(&out, "NOT CONVERGED on %s: %d of %d clean passes in a row on the suite as it is now. Run `midwatch calibrate` again.\n", doc.Platform, doc.Streak, doc.Needed)
	}
	_, err := io.WriteString(w, prose.Plain(out.String()+"Ledger        "+doc.Ledger+"\n"))
	return err
}
