package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog/tally"
	"midwatch/internal/prose"
)

// gist is the part of a detail that names its cause: what happened, and the line
// that says so, without when, after which step, or the values in it. Evidence
// and skips have none, since their reason is their remedy.
func gist(reason event.Reason, detail string) string {
	if v := reason.Verdict(); v == event.Evidence || v == event.Skip {
		return ""
	}
	clause, line, _ := strings.Cut(detail, "“")
	if line, _, _ = strings.Cut(line, "”"); strings.Contains(clause, "; ") {
		line = "" // only the last line, or a near miss
	}
	for _, end := range []string{"; ", ". ", " after ", " came "} {
		clause, _, _ = strings.Cut(clause, end)
	}
	if reason == event.AnchorMissing || reason == event.AnchorLate {
		return clause + line // the anchor, whose numbers are the suite's own
	}
	if reason == event.TargetNotFound {
		clause, _, _ = strings.Cut(clause, ": ")
	}
	return tally.Template(clause) + "\n" + tally.Template(line)
}

// Title says in a few words what happened.
func (f *finding) Title() string {
	if len(f.Cases) == 0 {
		return reasonTitle(f.Reason) + " outside any case"
	}
	return reasonTitle(f.Reason)
}

func reasonTitle(r event.Reason) string {
	return cmp.Or(map[event.Reason]string{
		event.AnchorMissing: "An expected line never came", event.AnchorLate: "An expected line came late",
		event.ForbiddenLine: "The game logged a forbidden line", event.Crashed: "The game crashed", event.Stalled: "The game froze",
		event.ScreenOnly: "Only the screen can tell", event.ScreenDiffers: "The screen differs from its reference",
		event.AnchorShared: "Its line went to another case", event.TargetNotFound: "A target was not found",
		event.TargetHidden: "A target was hidden", event.TargetRemained: "A target did not go away",
		event.NoRoute: "A screen could not be reached", event.LaunchFailed: "The game could not be launched",
		event.HookFailed: "A hook failed", event.DeviceLost: "The device was lost", event.LogLost: "The game's log was lost",
		event.CaptureFailed: "The screen could not be captured", event.InputRefused: "An input was refused",
		event.Disturbed: "Something disturbed the case", event.Cutoff: "A time limit passed", event.Interrupted: "The run was stopped",
		event.Skipped: "Skipped by the suite", event.NotAutomated: "Not automated yet", event.TargetUnmapped: "A target cannot be found on this platform",
		event.StateLost: "An earlier fault left no place to start", event.RunCutShort: "The run ended first",
		event.StateUnproven: "A widget's state proves nothing", event.BridgeLost: "The bridge did not answer",
		event.WrongValue: "A value was wrong", event.ValueUnknown: "A value or a file could not be judged",
		event.UnknownScreen: "A screen that the suite does not know",
	}[r], string(r))
}

// NextAction says what to do about a skip or about evidence. For the rest, the detail says so.
func (f *finding) NextAction() string {
	return map[event.Reason]string{
		event.Skipped:        "Test these by hand, and remove `skip` once its reason has gone.",
		event.NotAutomated:   "Test these by hand, or give them steps.",
		event.TargetUnmapped: "Give the target an image or a point, or the platform a bridge.",
		event.StateLost:      "Mend the fault before them, or give them an `at`.",
		event.RunCutShort:    "Run these again.",
		event.ScreenOnly:     "Look at the pictures, or add an `expect` so that the machine can judge.",
		event.ScreenDiffers:  "Look at the pictures, then report the change or `midwatch approve` it.",
		event.StateUnproven:  "Expect a state that the input changes, straight after that input.",
		event.AnchorShared:   "Give each case an anchor of its own.",
	}[f.Reason]
}

// CaseIDs lists the cases that it struck.
func (f *finding) CaseIDs() []string { return each(f.Cases, func(c struck) string { return c.ID }) }

// Frequency is as in "3 of 300 cycles", and goes on to say on which devices if there are several.
func (f *finding) Frequency(run event.Run) string {
	var parts []string
	if f.counted > 0 {
		parts = append(parts, ofCycles(run, f.counted))
	}
	if f.uncounted > 0 {
		parts = append(parts, prose.Count(f.uncounted, "uncounted attempt", "uncounted attempts"))
	}
	return strings.TrimSuffix(strings.Join(parts, " and ")+", "+f.Spread, ", ")
}

// Newness sets a FAIL beside earlier runs. It is empty if nothing can be said.
func (f *finding) Newness(past event.Past) string {
	switch {
	case f.New() && past.LastGood != nil:
		return "New since " + originName(*past.LastGood)
	case f.New():
		return "New in this run"
	case f.Since == nil:
		return ""
	case f.NewCases > 0:
		return fmt.Sprintf("Seen since %s, new in %s", originName(*f.Since), prose.Count(f.NewCases, "case", "cases"))
	}
	return "Seen since " + originName(*f.Since)
}

func originName(o event.Origin) string {
	if o.Build == "" {
		return "run " + o.Run
	}
	return "build " + o.Build
}

// Rerun is a shell command that runs the first case that it struck, or "" if the run names none.
func (f *finding) Rerun(run event.Run) string {
	words := run.Rerun
	if f.Device != "" {
		words = rerunOn(words, laneOf(run, f.Device).Device)
	}
	if len(words) > 0 && f.First.Case != "" {
		words = slices.Concat(words, []string{"--case", f.First.Case})
	}
	return prose.ShellLine(words...)
}

// rerunOn narrows a command to one device. A lab chooses its own.
func rerunOn(command []string, device string) (words []string) {
	if len(command) == 0 || device == "" || slices.Contains(command, "--lab") {
		return command
	}
	for i, word := range command {
		if word != "--split" && word != "--device" && (i == 0 || command[i-1] != "--device") {
			words = append(words, word)
		}
	}
	return append(words, "--device", device)
}

// LogSlice is the last lines before its first result, if they were kept.
func (f *finding) LogSlice() []string {
	const mostLines, longest = 30, 300
	if f.First.Trace == nil {
		return nil
	}
	log := f.First.Trace.Log
	return each(log[max(0, len(log)-mostLines):], func(line string) string { return prose.Clip(line, longest) })
}

// BugText is plain text to paste into a bug tracker.
func (f *finding) BugText(run event.Run) string {
	var out strings.Builder
	out.WriteString(f.Title() + "\n\n" + prose.Clip(f.First.Detail, longestText) + "\n\n")
	steps := each(f.First.Steps, func(s event.Step) string { return s.Verb + " (" + s.Place + ")" })
	for _, field := range [][2]string{
		{"Cases", prose.Some(f.CaseIDs())}, {"Frequency", fmt.Sprintf("%s, first in cycle %d%s", f.Frequency(run), f.Cycles[0], onDevice(f.Device))},
		{"Build", run.Build}, {"History", f.Newness(run.Past)}, {"Platform", run.Platform}, {"Device", deviceLabel(laneOf(run, f.Device).RunStarted)},
		{"Suite", run.Suite}, {"Run", run.ID}, {"Steps", prose.Some(steps)}, {"Rerun", f.Rerun(run)},
	} {
		if field[1] != "" {
			out.WriteString(field[0] + ": " + field[1] + "\n")
		}
	}
	if log := f.LogSlice(); len(log) > 0 {
		out.WriteString("\nLast log lines:\n" + strings.Join(log[max(0, len(log)-10):], "\n"))
	}
	return prose.Plain(strings.TrimSpace(out.String()))
}

// longestText bounds, in bytes, any one text from the game or the suite.
const longestText = 1000
