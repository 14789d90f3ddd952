package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/report"
	"midwatch/internal/report/history"
	"midwatch/internal/suite"
)

type historyFlags struct {
	data, platform, device, id, html string
	demo, json                       bool
}

func historyCommand() *cobra.Command {
	var f historyFlags
	cmd := &cobra.Command{
		Use:     "history [SUITE]",
		Short:   "Show a suite's nights, pass rates and the spread of its times",
		Example: "  midwatch history my-suite --html history.html\n  midwatch history my-suite --case open-shop --platform android",
		Args:    cobra.MaximumNArgs(1),
		RunE:    f.show,
	}
	shared, flags := cmd.PersistentFlags(), cmd.Flags()
	shared.StringVar(&f.data, "data", "", "find the runs in `DIR` (default: $MIDWATCH_DATA, or .midwatch in the suite's folder)")
	shared.BoolVar(&f.demo, "demo", false, "take the runs of the demo, in place of a suite's")
	shared.BoolVar(&f.json, "json", false, "print one JSON document, and nothing else, on standard output")
	flags.StringVar(&f.platform, "platform", "", "only the nights on the platform of this `NAME`")
	flags.StringVar(&f.device, "device", "", "only the nights on the device of this `NAME`")
	flags.StringVar(&f.id, "case", "", "only the case with this `ID`, night by night")
	flags.StringVar(&f.html, "html", "", "also write a page to `FILE`")
	cmd.AddCommand(pruneCommand(&f))
	return cmd
}

// open returns the record, which it never creates, and the name that the suite has in it.
func (f *historyFlags) open(ctx context.Context, args []string) (*record.Store, string, error) {
	if f.demo && len(args) > 0 {
		return nil, "", fmt.Errorf("--demo takes no suite; leave out %s", args[0])
	}
	if _, err := suite.Stat(suitePath(args)); err != nil {
		return nil, "", err
	}
	where, err := locateOrDemo(f.data, f.demo, args)
	if err != nil {
		return nil, "", err
	}
	f.data = where.data
	if !record.Exists(f.data) {
		return nil, "", f.noRuns()
	}
	ctx, cancel := errand(ctx)
	defer cancel()
	store, err := record.Open(ctx, f.data)
	if err != nil {
		return nil, "", err
	}
	latest, err := store.Latest(ctx, where.suite, "")
	if err == nil && latest == "" {
		err = f.noRuns()
	}
	if err != nil {
		_ = store.Close()
		return nil, "", err
	}
	return store, where.suite, nil
}

func (f *historyFlags) noRuns() error {
	return fmt.Errorf("%s holds no run of this suite; run it first, or check --data or --demo", f.data)
}

func (f *historyFlags) show(cmd *cobra.Command, args []string) error {
	store, suite, err := f.open(cmd.Context(), args)
	if err != nil {
		return err
	}
	defer store.Close()
	ctx, cancel := errand(cmd.Context())
	defer cancel()
	nights, err := store.Nights(ctx, suite)
	if err == nil {
		nights, err = f.choose(nights)
	}
	if err != nil {
		return err
	}
	h := history.New(nights, f.id)
	if f.html != "" {
		var page bytes.Buffer
		if err := h.WritePage(&page); err != nil {
			return err
		}
		if err := os.WriteFile(f.html, page.Bytes(), 0o666); err != nil {
			return fmt.Errorf("%w; choose another file for --html", err)
		}
	}
	if f.json {
		return report.WriteJSON(cmd.OutOrStdout(), h)
	}
	h.WriteText(cmd.OutOrStdout())
	return nil
}

func (f *historyFlags) choose(nights []event.Night) ([]event.Night, error) {
	if len(nights) == 0 {
		return nil, f.noRuns()
	}
	for _, filter := range []struct {
		flag, want string
		of         func(event.Night) []string
	}{
		{"platform", f.platform, func(n event.Night) []string { return []string{n.Platform} }},
		{"device", f.device, func(n event.Night) []string { return []string{n.Device} }},
		{"case", f.id, func(n event.Night) (ids []string) {
			for _, c := range n.Cases {
				ids = append(ids, c.Case)
			}
			return ids
		}},
	} {
		if filter.want == "" {
			continue
		}
		var known []string
		nights = slices.DeleteFunc(nights, func(n event.Night) bool {
			has := filter.of(n)
			known = append(known, has...)
			return !slices.Contains(has, filter.want)
		})
		if len(nights) == 0 {
			slices.Sort(known)
			return nil, fmt.Errorf("no night has --%s %s; choose from: %s", filter.flag, filter.want, strings.Join(slices.Compact(known), ", "))
		}
	}
	return nights, nil
}
