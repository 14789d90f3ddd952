package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"midwatch/internal/forecast"
	"midwatch/internal/prose"
	"midwatch/internal/report"
)

func showBacktest(w io.Writer, history []forecast.Run, asJSON bool) error {
	b := forecast.Replay(history)
	if b.Model.Runs == 0 {
		return fmt.Errorf("a backtest needs two timed runs or more, and the history has %d; add runs, or check --data, --platform and --device", b.Runs)
	}
	if asJSON {
		return report.WriteJSON(w, b)
	}
	var text strings.Builder
	say := func(format string, values ...any) { fmt.Fprintf(&text, format+"\n", values...) }
	score := func(name string, s forecast.Score) {
		say("%s\t%d\t%.1f%%\t%.1f%%\t%.2f", prose.OneLine(name), s.Runs, 100*s.Error, 100*s.Coverage, s.Bound)
	}
	const columns = "Runs\tMedian error\tWithin the bound\tBound / actual"
	say("%d of %d runs, each forecast from earlier ones only.\n\nModel\t%s", b.Model.Runs, b.Runs, columns)
	score("midwatch", b.Model)
	score("Jenkins (mean of the last 3)", b.Jenkins)
	score("Plain additive", b.Additive)
	say("\nOver time\t%s", columns)
	for _, p := range b.Periods {
		score(p.From+" to "+p.To, p.Score)
	}
	say("\n%s, %s.", prose.Count(b.Alarms.Overruns, "overrun", "overruns"), prose.Count(b.Alarms.False, "false alarm", "false alarms"))
	if b.Alarms.Overruns > 0 {
		say("At the median, an overrun showed %.0f%% of the way through, and the late part ended at %.0f%%.", 100*b.Alarms.At, 100*b.Alarms.AtPartEnd)
	}
	costs := func(title string, list []forecast.Cost) {
		if len(list) > 0 {
			say("\n%s\tIn a cycle\tShare", title)
		}
		for _, c := range list {
			say("%s\t%v\t%.0f%%", prose.OneLine(c.Name), forecast.Length(c.Seconds), 100*c.Share)
		}
	}
	costs("Costliest parts", b.Parts)
	costs("Costliest verbs", b.Verbs)
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	if _, err := io.WriteString(table, text.String()); err != nil {
		return err
	}
	return table.Flush()
}
