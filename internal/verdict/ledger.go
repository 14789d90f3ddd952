package verdict

import (
	"fmt"
	"image"
	"maps"
	"slices"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/formula"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
)

// A Ledger decides which line answers which expect. It is told of launches,
// inputs and lines in the order in which they happened.
type Ledger struct {
	mark   event.Mark // the latest that it was told of
	launch event.Mark
	window *window
	turn   *turn // nil between turns
	lines  history
	debts  []*Claim // unanswered claims of earlier windows and turns, oldest first
	paid   []*Claim // failed claims of this launch whose lines came late
	unpaid []*Claim // the debts when the game was asked to end

	launched time.Time
	atLaunch map[suite.Position]*entry // what answered the expects of the launch's window
	beats    beats
	logged   time.Time
	meddled  bool
	ceded    *Claim // takes every line until it is due
	unbuffer string // the engine's remedy for a buffered log
	mask     func(string) string

	stopping bool     // the game has been asked to end
	exit     *exit    // how the game ended, if it has
	crash    *Finding // set until the next launch
	fatal    string   // the line that told of it, quoted, if one did

	gap        *gap              // the latest
	unreadable map[string]string // why, by source

	variables variables
	secret    map[string]bool // the variables that have held a piece of a secret

	amendments []event.CaseAmended
}

// A window runs from one launch or input to the next (rule 2).
type window struct {
	mark     event.Mark
	at       time.Time
	what     string // such as "the tap at suite.yaml:12"
	launch   bool
	kept     bool      // it opens a cycle in place of a launch
	repeats  int       // of its tap
	repeated time.Time // when the first of those was
	beats    []*beat   // the kinds of line that came in it
	guessed  *Finding  // why its input may have missed
	resized  string    // how the picture's size changed under its input, if it did
	opener   *turn     // nil for a launch outside any turn
	claims   []*Claim  // of the current turn
	before   Reading   // of the widgets that it is expected to change
	exits    []int     // the statuses with which the game may end in it
}

type exit struct {
	event.Exit
	at    time.Time
	taker *Claim
}

type gap struct {
	mark event.Mark
	why  string
}

// NewLedger makes a ledger for one game, across all its launches.
func NewLedger(s *suite.Suite) *Ledger {
	return &Ledger{
		window:     &window{},
		lines:      history{pins: launchAnchors(s)},
		stopping:   true,
		beats:      beats{},
		unbuffer:   s.Log.Format.Unbuffer(),
		mask:       s.Secrets.Mask,
		variables:  variables{suite: s, values: map[string]formula.Value{}, fresh: map[string]bool{}},
		secret:     map[string]bool{},
		unreadable: map[string]string{},
	}
}

// Launch opens the window of a launch, before the process starts. Nothing that
// came earlier can match from here on.
func (l *Ledger) Launch(mark event.Mark, at time.Time) {
	l.open(&window{mark: mark, at: at, what: "the launch", launch: true})
	l.launch, l.lines, l.debts = mark, history{pins: l.lines.pins}, nil
	l.stopping, l.exit, l.crash, l.fatal = false, nil, nil, ""
	l.paid, l.unpaid, l.launched, l.atLaunch = nil, nil, at, map[suite.Position]*entry{}
	clear(l.beats)
	if l.turn == nil { // a case's own restart keeps them, to check what was saved
		l.variables.reset()
	}
}

// Kept opens the first window of a cycle that goes on with the game of the last.
func (l *Ledger) Kept(mark event.Mark, at time.Time) {
	l.open(&window{mark: mark, at: at, what: "the cycle's start", kept: true})
	l.variables.reset()
}

// Input opens the window of a step that is about to be sent. If it goes to a
// point because the target was not found, guessed says why.
func (l *Ledger) Input(mark event.Mark, at time.Time, step suite.Step, guessed *Finding) {
	l.open(&window{mark: mark, at: at, what: "the " + step.Verb + " at " + step.Position.String(), guessed: guessed})
}

func (l *Ledger) open(w *window) {
	l.carryLoop(w)
	l.closeClaims()
	w.opener = l.turn
	l.mark, l.window, l.meddled, l.ceded = w.mark, w, false, nil
	if l.turn != nil {
		l.lines.prune(l.turn.keep)
	}
}

// Stroked notes the picture's size when the window's tap or swipe was aimed, and when it was released.
func (l *Ledger) Stroked(aimed, released image.Point) {
	if released != aimed && released != (image.Point{}) {
		l.window.resized = fmt.Sprintf("from %dx%d to %dx%d", aimed.X, aimed.Y, released.X, released.Y)
	}
}

// Unsent notes that the window's input never reached the game, so that nothing is owed for it.
func (l *Ledger) Unsent() {
	l.window.claims = slices.DeleteFunc(l.window.claims, func(c *Claim) bool { return !c.loop })
}

// Stopping notes that the game has been asked to end: nothing is owed any
// more, and however it ends is no crash.
func (l *Ledger) Stopping() {
	l.closeClaims()
	l.stopping, l.debts, l.unpaid = true, nil, append(l.unpaid, l.debts...)
}

// Line takes the next line of the log.
func (l *Ledger) Line(line event.Line) {
	// A line may carry a mark whose input has not been sent yet.
	line.Mark = min(line.Mark, l.mark)
	if l.turn != nil {
		l.screen(line)
	}
	if l.stopping || line.Mark < l.launch {
		if c := takeMatch(&l.unpaid, &entry{Line: line}); c != nil {
			l.heldBack(c, line)
		}
		return
	}
	if line.Fatal && l.crash == nil {
		l.fatal = quote(line)
		l.crash = Findingf(event.Crashed, "The game logged a fatal error after %s: %s. Report the crash with this cycle's game.log.",
			l.window.what, l.fatal).on(event.LogProof)
	}
	if line.Ignored {
		return
	}
	l.logged = line.At
	l.beats.hear(line, l.window)
	var e *entry
	if !line.Echo {
		e = l.lines.add(line)
	} else if e = l.lines.echo(line); e == nil || e.taker != nil {
		return
	}
	l.payDebt(e)
	if e.meddled = l.meddled; e.taker == nil && l.cedes(line) {
		e.taker = l.ceded
	}
	l.window.offer(e)
}

// Exit takes the end of the game's process, after its last line (rule 7).
func (l *Ledger) Exit(how event.Exit, at time.Time) {
	l.exit = &exit{Exit: how, at: at}
	for _, c := range l.paid {
		if at.Sub(c.line.At) < lastGasp {
			l.heldBack(c, c.line.Line)
		}
	}
	expected := how.Signal == "" && (slices.Contains(l.window.exits, how.Code) || l.meddled && how.Code == 0)
	if l.stopping || expected || l.crash != nil {
		return
	}
	advice := "Report the crash with this cycle's game.log; if the game should end here, add an expect with exit."
	if len(l.window.exits) > 0 {
		advice = "The case expects another status; report the crash with this cycle's game.log."
	}
	reason := event.Crashed
	switch {
	case how.Innocent:
		reason, advice = event.Disturbed, "Turn off automatic updates on the device, and run the case again."
	case how.Hung:
		reason, advice = event.Stalled, "Report the freeze with this cycle's game.log and the last frames."
	case how.Cause != "":
		advice = "Report it with this cycle's game.log."
	case how.Signal == "SIGKILL":
		advice = "That signal mostly comes from outside the game: look in the system's log for a lack of memory, and for what else may have ended it."
	case how.Signal != "": // which no expect can take
		advice = "Report the crash with this cycle's game.log."
	}
	l.crash = Findingf(reason, "The game %s %v after %s%s. %s", how, prose.Brief(at.Sub(l.window.at)), l.window.what, l.LastWords(), advice)
}

// LastWords is a clause that quotes this launch's fatal line, or else its last, if it had any.
func (l *Ledger) LastWords() string {
	if l.fatal != "" {
		return "; its fatal line was " + l.fatal
	}
	if n := len(l.lines.entries); n > 0 {
		return "; its last line was " + quote(l.lines.entries[n-1].Line)
	}
	return ""
}

// Running reports whether a game has been launched and has neither ended,
// crashed nor been asked to end.
func (l *Ledger) Running() bool { return !l.stopping && l.exit == nil && l.crash == nil }

// Crash returns the crash of the current launch, until the game is asked to end.
func (l *Ledger) Crash() *Finding {
	if l.stopping {
		return nil
	}
	return l.crash
}

// Alarm returns what must end any wait at once: a forbidden line or a crash.
func (l *Ledger) Alarm() *Finding {
	if l.turn != nil && l.turn.forbidden != nil {
		return l.turn.forbidden
	}
	return l.Crash()
}

// Gap notes that lines may have been lost just now.
func (l *Ledger) Gap(source, why string) {
	l.gap = &gap{mark: l.mark, why: source + " has a gap: " + why}
}

// Unreadable notes why a log cannot be read or, with no why, that it can again.
func (l *Ledger) Unreadable(source, why string) {
	if why == "" {
		delete(l.unreadable, source)
	} else {
		l.unreadable[source] = source + " cannot be read: " + why
	}
}

// blind says why the absence of a line since the mark proves nothing, or
// returns "" if it does prove something (rule 6).
func (l *Ledger) blind(since event.Mark) string {
	if len(l.unreadable) > 0 {
		return slices.Min(slices.Collect(maps.Values(l.unreadable)))
	}
	if l.gap != nil && l.gap.mark >= since {
		return l.gap.why
	}
	return ""
}
