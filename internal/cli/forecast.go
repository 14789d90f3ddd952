package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/forecast"
	"midwatch/internal/outlook"
	"midwatch/internal/record"
	"midwatch/internal/report"
	"midwatch/internal/suite"
)

type forecastFlags struct {
	rigFlags
	planFlags
	cases, tags            []string
	historyFile, casesFile string
	backtest               bool
}

func forecastCommand() *cobra.Command {
	var f forecastFlags
	cmd := &cobra.Command{
		Use:   "forecast [SUITE]",
		Short: "Say how long a run will take, and how many cycles fit",
		Example: "  midwatch forecast my-suite --cycles 20\n  midwatch forecast my-suite --until 07:00\n" +
			"  midwatch forecast my-suite --backtest\n  midwatch forecast --history times.csv --cases tonight.txt --json",
		Args: cobra.MaximumNArgs(1),
		RunE: f.show,
	}
	f.suiteFlags.register(cmd)
	f.register(cmd, 1)
	flags := cmd.Flags()
	flags.StringVar(&f.data, "data", "", "find the runs in `DIR` (default: $MIDWATCH_DATA, or .midwatch in the suite's folder)")
	flags.StringVar(&f.platform, "platform", "", "forecast for the platform of this `NAME` (default: the suite's first)")
	flags.StringVar(&f.device, "device", "", "forecast for the device of this `NAME` (default: that of the latest run)")
	flags.StringArrayVar(&f.cases, "case", nil, "forecast the case with this `ID`, and those that it follows on from; may be repeated")
	flags.StringArrayVar(&f.tags, "tag", nil, "forecast the cases with this `TAG`; may be repeated")
	flags.BoolVar(&f.backtest, "backtest", false, "replay the history, and show how good the forecasts were and what costs the most")
	flags.StringVar(&f.historyFile, "history", "", "in place of a suite's runs, read this `CSV` file with the columns run, case and seconds")
	flags.StringVar(&f.casesFile, "cases", "", "with --history, forecast the cases in this `FILE`, one on each line (default: those of the last run)")
	return cmd
}

func (f *forecastFlags) show(cmd *cobra.Command, args []string) error {
	if err := f.agree(cmd, args); err != nil {
		return err
	}
	now := time.Now()
	plan, err := f.plan(cmd, now)
	if err != nil {
		return err
	}
	var history []forecast.Run
	var parts []forecast.Planned
	if f.historyFile != "" {
		history, parts, err = f.fromFiles()
	} else {
		history, parts, err = f.fromSuite(cmd.Context(), args)
	}
	if err != nil {
		return f.refuse(cmd, err)
	}
	if f.backtest {
		return showBacktest(cmd.OutOrStdout(), history, f.json)
	}
	cycle := forecast.Predict(history, parts)
	if f.json {
		return report.WriteJSON(cmd.OutOrStdout(), newForecastJSON(cycle, plan, now))
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), outlook.Line(cycle, plan, now))
	return err
}

// agree refuses flags that would have no effect.
func (f *forecastFlags) agree(cmd *cobra.Command, args []string) error {
	given := cmd.Flags().Changed
	switch {
	case f.historyFile == "" && (given("cases") || given("history")):
		return errors.New("name the history with --history CSV; a suite's cases are chosen with --case or --tag")
	case f.historyFile != "" && len(args) > 0:
		return fmt.Errorf("--history takes the place of a suite; leave out %s", args[0])
	}
	for flag, others := range map[string][]string{
		"history":  {"platform", "device", "case", "tag", "set", "data"},
		"backtest": {"cycles", "until", "for", "case", "tag", "cases"},
	} {
		for _, other := range others {
			if given(flag) && given(other) {
				return fmt.Errorf("--%s has no effect with --%s; leave it out", other, flag)
			}
		}
	}
	return nil
}

func (f *forecastFlags) fromFiles() ([]forecast.Run, []forecast.Planned, error) {
	history, err := forecast.ReadHistory(f.historyFile)
	if err != nil {
		return nil, nil, err
	}
	if f.casesFile == "" {
		return history, history[len(history)-1].Plan(), nil
	}
	parts, err := forecast.ReadCases(f.casesFile)
	return history, parts, err
}

func (f *forecastFlags) fromSuite(ctx context.Context, args []string) ([]forecast.Run, []forecast.Planned, error) {
	s, err := f.load(args)
	if err != nil {
		return nil, nil, err
	}
	platform, platformErr := s.Platform(f.platform)
	cases, err := s.Select(f.cases, f.tags)
	if err := errors.Join(platformErr, err); err != nil {
		return nil, nil, err
	}
	parts := outlook.Plan(s, platform.Name, suite.OnPlatform(cases, platform.Name))
	if len(parts) == 0 {
		return nil, nil, errors.New("none of these cases would run; choose one that has steps")
	}
	where := locate(f.data, args)
	var history []forecast.Run
	err = where.read(ctx, func(ctx context.Context, store *record.Store) (err error) {
		history, err = outlook.History(ctx, store, where.suite, platform.Name, f.device)
		return err
	})
	if errors.Is(err, record.ErrNoRun) {
		return nil, parts, nil
	}
	return history, parts, err
}

type forecastJSON struct {
	Seconds       float64 `json:"seconds"`
	Upper         float64 `json:"upper_seconds"`
	Confidence    float64 `json:"confidence"`
	Basis         string  `json:"basis"`
	CycleSeconds  float64 `json:"cycle_seconds"`
	CycleUpper    float64 `json:"cycle_upper_seconds"`
	Cycles        int     `json:"cycles"`
	CyclesAtBound int     `json:"cycles_at_bound"`
}

func newForecastJSON(f forecast.Forecast, plan event.Plan, now time.Time) forecastJSON {
	cycles, fewest, upper := plan.Cycles, plan.Cycles, float64(plan.Cycles)*f.Upper
	if !plan.Until.IsZero() {
		cycles, fewest = outlook.CyclesThatFit(f.Seconds, plan, now), outlook.CyclesThatFit(f.Upper, plan, now)
		// The last cycle may begin just before the end.
		if latest := plan.Until.Sub(now).Seconds() + f.Upper; plan.Cycles == 0 || latest < upper {
			upper = latest
		}
	}
	return forecastJSON{float64(cycles) * f.Seconds, upper, forecast.Confidence, f.Basis, f.Seconds, f.Upper, cycles, fewest}
}
