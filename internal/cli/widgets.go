package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/device"
	"midwatch/internal/doctor"
	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/fleet"
	"midwatch/internal/prose"
	"midwatch/internal/report"
	"midwatch/internal/rig"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
)

// settling is how long a game gets to build its screen before the tree is read.
const settling = 500 * time.Millisecond

type widgetsFlags struct {
	runFlags
	filter, at string
}

func widgetsCommand() *cobra.Command {
	var f widgetsFlags
	cmd := &cobra.Command{
		Use:   "widgets [SUITE]",
		Short: "Launch the game and list the widgets that its bridge knows",
		Long: "Launch the game and list the widgets that its bridge knows. It presses nothing but the route to --at.\n" +
			"Exits 0 with the list, 1 if the game, the screen or the list could not be had, and 2 for bad arguments or a bad suite.",
		Example: "  midwatch widgets my-suite --filter start\n  midwatch widgets my-suite --at shop --json",
		Args:    cobra.MaximumNArgs(1),
		RunE:    f.widgets,
	}
	f.suiteFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.platform, "platform", "", "use the platform of this `NAME` (default: the suite's first)")
	flags.StringVar(&f.device, "device", "", "use"+deviceHelp)
	flags.StringVar(&f.filter, "filter", "", "list only widgets with this `TEXT` in their path, kind or text, in any case")
	flags.StringVar(&f.at, "at", "", "first take the suite's route to this `SCREEN`")
	return cmd
}

func (f *widgetsFlags) widgets(cmd *cobra.Command, args []string) error {
	order, err := f.place(cmd, args, f.platform, f.device)
	if err != nil {
		return err
	}
	s, platform := order.Suite, order.Platform
	if err := f.locate(false, args); err != nil {
		return err
	}
	if !platform.Locates() {
		return fmt.Errorf("the platform %s has no bridge to ask: add `bridge` to it, or choose another with --platform", platform.Name)
	}
	visit := &suite.Case{ID: "widgets", Steps: []suite.Step{{Action: suite.Wait{For: settling}}}}
	if f.at != "" {
		var names []string
		for _, screen := range s.Screens {
			if names = append(names, screen.Name); screen.Name == f.at {
				visit.At = screen
			}
		}
		if visit.At == nil {
			return fmt.Errorf("the suite has no screen %q; its screens are %q", f.at, names)
		}
	}
	warn := func(err error) {
		if err != nil {
			complain(cmd.ErrOrStderr(), errors.New(s.Secrets.Mask(err.Error())))
		}
	}
	// The same key lets the next call clear up after one that was killed.
	order.Key = filepath.Join(f.data, strings.TrimSuffix("widgets-"+platform.Name+"-"+f.device, "-"))
	tree, err := readTree(cmd.Context(), order, visit, warn)
	if tree != nil {
		if doc := newTreeJSON(*tree, f.filter, s.Secrets.Mask); f.json {
			err = errors.Join(err, report.WriteJSON(cmd.OutOrStdout(), doc))
		} else {
			err = errors.Join(err, doc.print(cmd.OutOrStdout()))
		}
	}
	if err != nil {
		warn(err)
		return statusFailed
	}
	return nil
}

// readTree plays one case as a run would, and reads the tree at its end. A case
// that went wrong gives an error, and the tree too if the game is still there.
func readTree(ctx context.Context, order rig.Order, visit *suite.Case, warn func(error)) (*device.Layout, error) {
	scratch, err := os.MkdirTemp("", "midwatch-widgets-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	r, _, err := fleet.Equip(ctx, order, true, warn, func(context.Context, doctor.Exam) error { return nil })
	if err != nil {
		return nil, err
	}
	reader := &treeReader{locator: r.Locator, err: errors.New("it ended before the game was asked")}
	locker := evidence.Open(scratch, defaultEvidence.bytes)
	err = runner.Run(ctx, runner.Config{
		ID: visit.ID, Platform: order.Platform.Name, Plan: event.Plan{Cycles: 1}, Suite: order.Suite, Cases: []*suite.Case{visit},
		Rig: r, Evidence: locker, Sink: reader, Now: time.Now,
	})
	closing, cancel := errand(ctx)
	defer cancel()
	warn(errors.Join(err, r.Close(closing), locker.Close()))
	return reader.tree, reader.err
}

// A treeReader is the sink of a run that is not recorded.
type treeReader struct {
	locator device.Locator
	tree    *device.Layout
	err     error
}

func (t *treeReader) Append(ctx context.Context, e event.Event) error {
	ended, ok := e.(event.CaseEnded)
	if !ok {
		return nil
	}
	var tree device.Layout
	if tree, t.err = t.locator.Tree(ctx); t.err == nil {
		t.tree = &tree
	}
	if r := ended.Result; r.Verdict() == event.Fail || r.Verdict() == event.Blocked || r.Reason == event.TargetUnmapped {
		t.err = errors.New(r.Detail)
	}
	return nil
}

type treeJSON struct {
	Size    [2]int       `json:"size"`
	Total   int          `json:"total"`
	Widgets []widgetJSON `json:"widgets"`
}

type widgetJSON struct {
	Path  string       `json:"path"`
	Kind  string       `json:"kind"`
	Rect  [4]float64   `json:"rect"`
	Text  string       `json:"text"`
	Reach device.Reach `json:"reach"`
	By    string       `json:"by,omitempty"`
}

func newTreeJSON(tree device.Layout, filter string, mask func(string) string) treeJSON {
	all := slices.Concat(tree.Found...)
	doc := treeJSON{Size: [2]int{tree.Size.X, tree.Size.Y}, Total: len(all), Widgets: []widgetJSON{}}
	scale := func(fraction float64, side int) float64 {
		if side == 0 {
			return math.Round(1000*fraction) / 1000
		}
		return math.Round(fraction * float64(side))
	}
	for _, w := range all {
		a, size := w.Area, tree.Size
		row := widgetJSON{
			Path: mask(string(w.Path)), Kind: mask(w.Kind), Text: mask(w.Text), Reach: w.Reach, By: mask(string(w.By)),
			Rect: [4]float64{scale(a.X, size.X), scale(a.Y, size.Y), scale(a.W, size.X), scale(a.H, size.Y)},
		}
		if strings.Contains(strings.ToLower(row.Path+"\n"+row.Kind+"\n"+row.Text), strings.ToLower(filter)) {
			doc.Widgets = append(doc.Widgets, row)
		}
	}
	return doc
}

func (doc treeJSON) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	flat := strings.NewReplacer("\n", " ", "\t", " ")
	cell := func(text string) string { return prose.Plain(flat.Replace(text)) }
	_, _ = fmt.Fprintln(table, "PATH\tKIND\tRECTANGLE\tREACH\tTEXT")
	for _, row := range doc.Widgets {
		reach, text, r := string(row.Reach), "", row.Rect
		if row.By != "" {
			reach += " by " + cell(row.By)
		}
		if row.Text != "" {
			text = fmt.Sprintf("%.80q", row.Text)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%g,%g %gx%g\t%s\t%s\n", cell(row.Path), cell(row.Kind), r[0], r[1], r[2], r[3], reach, text)
	}
	_, _ = fmt.Fprintf(table, "\n%d of %d widgets.\n", len(doc.Widgets), doc.Total)
	return table.Flush()
}
