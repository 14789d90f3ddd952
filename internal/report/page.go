package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"strings"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/record"
	"midwatch/internal/verdict"
)

var (
	//go:embed page*.html page*.css
	pageFiles embed.FS
	//go:embed page.js
	pageScript string
)

// These bound the page's size, whatever the night was like. result.json holds the rest.
const (
	mostCards = 20
	mostRows  = 100
)

// A page is what the templates of report.html show.
type page struct {
	event.Run
	findings
	kept func(path string) bool

	Grid     grid
	Changed  capped[changedLook]
	Times    pageTimes
	Curves   []curve
	Gauges   []gauge
	Suggests string
	Unseen   []string
}

// PageName is the file that holds a run's page.
const PageName = "report.html"

func newPage(run event.Run, dir string) *page {
	all := newFindings(run)
	p := &page{
		Run: run, findings: all, kept: record.Kept(dir), Grid: newGrid(run, all.rows), Times: newPageTimes(run, all.rows),
		Curves: vitalCurves(run), Gauges: gauges(run), Suggests: suggestedGates(run), Unseen: unmeasured(run, all.Gates),
	}
	p.Changed = p.changedLooks()
	if run.Shared() { // each device has its own curves and gauges
		p.Times.CycleCurve, p.Times.FrameCurve = nil, nil
		p.Gauges, _ = split(p.Gauges, func(g gauge) bool { return g.Worse })
	}
	return p
}

// WritePage writes report.html for a run whose files are in dir.
func WritePage(w io.Writer, run event.Run, dir string) error {
	// A browser hashes a script with its line endings made plain.
	script := strings.ReplaceAll(pageScript, "\r", "")
	hash := sha256.Sum256([]byte(script))
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"script":     func() template.JS { return template.JS(script) },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(hash[:]) },
		"count":      prose.Count, "verdicts": event.Verdicts, "some": prose.Some, "span": span, "title": reasonTitle,
		"mark": mark, "said": said, "note": noteSentence,
		"clip":  func(text string) string { return prose.Clip(text, longestText) },
		"share": func(f float64) string { return fmt.Sprintf("%.0f%%", 100*f) },
	}).ParseFS(pageFiles, "*")
	if err != nil {
		return err
	}
	p := newPage(run, dir)
	var out strings.Builder
	if err := t.Execute(&out, p); err != nil {
		return err
	}
	// Text that is copied from the page may end in a terminal.
	_, err = io.WriteString(w, prose.Plain(strings.ReplaceAll(out.String(), "\r\n", "\n")))
	return err
}

// codeOrQuote finds a name between backticks, and passes over a line of the game's.
var codeOrQuote = regexp.MustCompile("(?s)“.*?”|`[^`“\n]+`")

// said sets one of our sentences for the page: clipped, escaped, and with its names as code.
func said(text string) template.HTML {
	return template.HTML(codeOrQuote.ReplaceAllStringFunc(template.HTMLEscapeString(prose.Clip(text, longestText)), func(part string) string {
		if part[0] != '`' {
			return part
		}
		return "<code>" + strings.Trim(part, "`") + "</code>"
	}))
}

func (p *page) Headline() string {
	return map[event.Outcome]string{event.Passed: "✓ Passed", event.Failed: "✕ Failed", event.Inconclusive: "? Inconclusive"}[p.Outcome]
}

func (p *page) Length() time.Duration { return length(p.Run) }
func (p *page) Taps() string          { return taps(p.Run) }
func (p *page) FrameTimes() string    { return frameTimes(p.Run) }
func (p *page) SnapshotCounts() string {
	return snapshotCounts(p.Run)
}

// ResultsJudged is as in "103 of 104 results".
func (p *page) ResultsJudged() string {
	judged := p.findings.Tally.Judged()
	all := judged + p.Counted(event.Evidence) + p.Counted(event.Blocked) + p.Counted(event.Skip)
	return fmt.Sprintf("%d of %s", judged, prose.Count(all, "result", "results"))
}

func (p *page) WarningRows() capped[event.Warning] { return capAt(p.Warnings, mostRows) }

// A gateRow is a gate with its state in words, and the verdict whose colour that has.
type gateRow struct {
	Name, Detail, State string
	Tone                event.Verdict
}

func (p *page) GateRows() []gateRow {
	return each(p.Conclusion.Gates, func(g verdict.Gate) gateRow {
		switch {
		case g.Held == nil:
			return gateRow{g.Name, g.Detail, "not measured", event.Blocked}
		case *g.Held:
			return gateRow{g.Name, g.Detail, "held", event.Pass}
		}
		return gateRow{g.Name, g.Detail, "broken", event.Fail}
	})
}

func (p *page) Counted(v event.Verdict) int { return p.findings.Tally[v] }

// Look is the style sheet that all of midwatch's pages start from.
//
//go:embed page.css
var Look string
