package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"midwatch/internal/device"
	"midwatch/internal/doctor"
	"midwatch/internal/fleet"
	"midwatch/internal/prose"
	"midwatch/internal/report"
)

type doctorFlags struct {
	rigFlags
	overhead bool
	pairs    int
}

func doctorCommand() *cobra.Command {
	var f doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor [SUITE]",
		Short: "Try the device and the game, and name what would spoil the night",
		Long: "Try the device and the game, and name what would spoil the night. It launches the game once and\n" +
			"presses nothing. Exits 0 if it finds no fault, 1 if it does, and 2 for bad arguments or a bad suite.",
		Example: "  midwatch doctor my-suite\n  midwatch doctor my-suite --platform phone --device R58M12ABCDE --json",
		Args:    cobra.MaximumNArgs(1),
		RunE:    f.doctor,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.platform, "platform", "", "try the platform of this `NAME` (default: the suite's first)")
	flags.StringVar(&f.device, "device", "", "try"+deviceHelp)
	flags.StringVar(&f.data, "data", "", "check the room in `DIR` (default: $MIDWATCH_DATA, or .midwatch in the suite's folder)")
	flags.BoolVar(&f.overhead, "overhead", false, "also measure what being watched costs the game in frame time and CPU")
	flags.IntVar(&f.pairs, "pairs", 10, "with --overhead, compare `N` pairs of periods, at 4 s a pair")
	return cmd
}

type doctorJSON struct {
	OK       bool             `json:"ok"`
	Version  string           `json:"version"`
	Host     string           `json:"host"`
	Suite    string           `json:"suite"`
	Platform string           `json:"platform"`
	Findings doctor.Findings  `json:"findings"`
	Overhead *doctor.Overhead `json:"overhead,omitempty"`
}

func (f *doctorFlags) doctor(cmd *cobra.Command, args []string) error {
	switch {
	case !f.overhead && cmd.Flags().Changed("pairs"):
		return errors.New("--pairs goes with --overhead")
	case !f.overhead:
		f.pairs = 0
	case f.pairs < 2:
		return errors.New("--pairs must be 2 or more, since one pair gives no interval")
	}
	order, where, err := f.place(cmd, args)
	if err != nil {
		return err
	}
	s, platform := order.Suite, order.Platform
	ctx, mask, text := cmd.Context(), s.Secrets.Mask, cmd.OutOrStdout()
	if f.json {
		text = cmd.ErrOrStderr()
	}
	doc := doctorJSON{Version: version(), Host: runtime.GOOS + "/" + runtime.GOARCH, Suite: mask(s.Name), Platform: platform.Name}
	_, _ = fmt.Fprintln(text, prose.Plain(fmt.Sprintf("midwatch %s on %s: suite %s, platform %s\n", doc.Version, doc.Host, doc.Suite, doc.Platform)))
	doc.Overhead = fleet.Examine(ctx, order, where.data, defaultEvidence.bytes, f.pairs, func(found ...device.Finding) {
		for _, finding := range found {
			if finding.Seen, finding.Remedy = mask(finding.Seen), mask(finding.Remedy); ctx.Err() == nil {
				doc.Findings = append(doc.Findings, finding)
				printFinding(text, finding)
			}
		}
	})
	if ctx.Err() != nil {
		complain(cmd.ErrOrStderr(), errors.New("interrupted before all was checked"))
		return statusInconclusive
	}
	count := func(g device.Grade) int { return len(doc.Findings.Graded(g)) }
	_, _ = fmt.Fprintf(text, "\n%s, %s, %d not checked.\n", prose.Count(count(device.Fault), "fault", "faults"),
		prose.Count(count(device.Warning), "warning", "warnings"), count(device.Unchecked))
	if doc.OK = count(device.Fault) == 0; f.json {
		err = report.WriteJSON(cmd.OutOrStdout(), doc)
	}
	if err == nil && !doc.OK {
		return statusFailed
	}
	return err
}

// printFinding prints a row, wrapped on a terminal, with the remedy beneath.
func printFinding(w io.Writer, f device.Finding) {
	head := fmt.Sprintf("%-12s %-15s ", f.Grade, f.Name)
	text := prose.Plain(strings.TrimSpace(f.Seen + "\n" + f.Remedy))
	if file, ok := w.(*os.File); ok {
		if width, _, _ := term.GetSize(int(file.Fd())); width > 2*len(head) {
			text = ansi.Wrap(text, width-len(head), "")
		}
	}
	_, _ = fmt.Fprintln(w, head+strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(head))))
}
