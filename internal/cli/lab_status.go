package cli

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/lab"
	"midwatch/internal/prose"
	"midwatch/internal/report"
)

func labStatusCommand() *cobra.Command {
	var hub hubFlags
	var json bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show a lab's devices, their batteries and their work, and its queue",
		Example: "  midwatch lab status --lab nats://hub:4222",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			conn, err := hub.dial(cmd.Context())
			if err != nil {
				return err
			}
			defer conn.Close()
			status, err := conn.Status(cmd.Context())
			if err != nil {
				return fmt.Errorf("the hub stopped answering: %w; try again", err)
			}
			if json {
				return report.WriteJSON(cmd.OutOrStdout(), status)
			}
			writeLabDevices(cmd.OutOrStdout(), status.Workers)
			writeLabRuns(cmd.OutOrStdout(), status.Runs)
			return nil
		},
	}
	hub.register(cmd.Flags())
	cmd.Flags().BoolVar(&json, "json", false, "print one JSON document, and nothing else, on standard output")
	return cmd
}

func writeLabDevices(w io.Writer, workers []lab.WorkerStatus) {
	if len(workers) == 0 {
		_, _ = fmt.Fprint(w, "No worker has joined; start `midwatch lab work` on each host.\n\n")
		return
	}
	rows := [][]string{{"WORKER", "DEVICE", "BATTERY", "WORK", "LABELS"}}
	var reasons []string // which may be long, and so stand under the table
	for _, worker := range workers {
		if len(worker.Devices) == 0 {
			worker.Devices = []lab.DeviceStatus{{Name: "none"}}
		}
		for _, d := range worker.Devices {
			battery, work := "-", labWorkOf(d)
			if d.Battery != nil {
				battery = fmt.Sprintf("%d%%", *d.Battery)
			}
			if worker.Lost {
				work = fmt.Sprintf("LOST for %s; was %s", time.Duration(worker.Silent)*time.Second, work)
			}
			rows = append(rows, []string{worker.Name, d.Name, battery, work, labelText(d.Labels)})
			for _, run := range slices.Sorted(maps.Keys(d.Aside)) {
				reasons = append(reasons, prose.OneLine(fmt.Sprintf("%s %s is set aside from %s:", worker.Name, d.Name, run)))
				for line := range strings.Lines(d.Aside[run]) {
					reasons = append(reasons, "  "+prose.OneLine(line))
				}
			}
		}
	}
	writeLabTable(w, rows)
	_, _ = fmt.Fprintln(w, strings.Join(append(reasons, ""), "\n"))
}

func labWorkOf(d lab.DeviceStatus) string {
	work := "idle"
	switch {
	case d.Cycle > 0:
		work = strings.TrimSuffix(fmt.Sprintf("in cycle %d of %s, %s", d.Cycle, d.Run, d.Case), ", ")
	case d.Run != "":
		work = "between cycles of " + d.Run
	}
	if len(d.Aside) > 0 {
		work += "; set aside"
	}
	return work
}

func writeLabRuns(w io.Writer, runs []lab.RunStatus) {
	if len(runs) == 0 {
		_, _ = fmt.Fprintln(w, "The queue is empty.")
		return
	}
	rows := [][]string{{"RUN", "SUITE", "PLATFORM", "PLAN", "WAITING", "LEASED", "NEEDS"}}
	for _, r := range runs {
		var plan []string
		if r.Cycles > 0 {
			plan = append(plan, fmt.Sprintf("cycles: %d", r.Cycles))
		}
		if !r.Until.IsZero() {
			plan = append(plan, "until "+r.Until.Local().Format("Mon 15:04"))
		}
		rows = append(rows, []string{r.Run, r.Suite, r.Platform, strings.Join(plan, ", "), strconv.Itoa(r.Waiting), strconv.Itoa(r.Leased), labelText(r.Labels)})
	}
	writeLabTable(w, rows)
	for _, r := range runs {
		if r.Over {
			_, _ = fmt.Fprintln(w, prose.Plain(fmt.Sprintf("%s hands out no more; collect it where it was sent, with `midwatch run SUITE --attach %[1]s`, or `midwatch lab drop` it.", r.Run)))
		}
	}
}

func labelText(labels lab.Labels) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, key+"="+labels[key])
	}
	return strings.Join(pairs, " ")
}

func writeLabTable(w io.Writer, rows [][]string) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = prose.OneLine(cell)
		}
		_, _ = fmt.Fprintln(table, strings.TrimRight(strings.Join(row, "\t"), " "))
	}
	_ = table.Flush()
}
