// Package runner plays a suite's cycles, cases and routes on a rig, and emits
// what happened as events. It knows no platform and no game.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/gamelog"
	"midwatch/internal/pause"
	"midwatch/internal/player"
	"midwatch/internal/rig"
	"midwatch/internal/snapshot"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

const (
	// mostAbandoned cycles in a row end the run: nothing is being measured.
	mostAbandoned = 5
	// choreTime bounds what must be done even after a deadline or an
	// interrupt: reading logs, ending the game, writing the record. Each takes
	// a moment unless a disk or a device is in trouble.
	choreTime = 30 * time.Second
)

// Interrupted is why a run was cut short, if its context ended.
const Interrupted = "it was interrupted"

// A Sink takes a run's events, and has made each durable when it returns.
type Sink interface {
	Append(ctx context.Context, e event.Event) error
}

// Config is all that a run needs.
type Config struct {
	ID       string
	Mode     event.Mode // empty means regression
	Build    string
	Platform string
	Plan     event.Plan
	Suite    *suite.Suite
	Cases    []*suite.Case
	Rig      *rig.Rig
	Evidence *evidence.Locker
	Sink     Sink
	// Deal, unless nil, gives the number of the next cycle, or false if there is
	// none. It is called once the cycle before is in the sink and the device is
	// fit, and may wait until its context ends. Plan still bounds how many
	// cycles are asked for, and until when.
	Deal func(ctx context.Context) (cycle int, ok bool)
	// Spent, unless nil, is closed when Deal has nothing more, so that the device need not rest.
	Spent <-chan struct{}
	// Stepping, unless nil, is told as each step of a case begins.
	Stepping func(caseID string, step suite.Step)
	// Spectator, unless nil, follows the run.
	Spectator Spectator
	// Heir, unless nil, is handed a game that the last cycle kept, which is then left running.
	Heir func(exit <-chan event.Exit)
	// Resumed is the run so far, with all its cycles closed, if this goes on with one.
	Resumed *event.Run
	// Owed lists the clean-up actions that an earlier run on this device left undone.
	Owed []string
	// Owing, unless nil, is told the clean-up actions that a kill would now leave undone.
	Owing func(actions []string)
	// NoRecovery turns off repeated taps, popups, the ladder and repair: a
	// fault ends its cycle. It is the baseline against which they are measured.
	NoRecovery bool
	// Now is the clock that dates the record.
	Now func() time.Time
}

type runner struct {
	Config
	player  *player.Player
	feed    *gamelog.Feed
	witness *witness
	game    game
	atlas   atlas
	debut   debut
	nth     int // of the cycles on this rig, whatever their numbers
	album   *snapshot.Album
	gates   event.Gates
	frames  stopwatch
	listed  map[string]listing // the platform's files, as the window opened
	owed    []string           // clean-up actions that have not worked yet
	vitals  event.Vitals       // as last read

	night   context.Context // the whole run's, for what no case's or cycle's deadline may cut short
	halt    context.CancelCauseFunc
	sinkErr error
}

// Run plays the plan to its end, or until the context ends, and leaves no game
// running but an heir's. What the game or the rig did wrong is in the events;
// the error is the sink's alone.
func Run(ctx context.Context, c Config) error {
	c.Suite = new(*c.Suite) // its limits change from case to case
	r := &runner{Config: c, debut: debutOf(c.Resumed), atlas: newAtlas()}
	r.player = player.New(c.Rig.Device, c.Suite, r.film)
	r.player.Use(c.Rig.Locator, c.Suite)
	r.player.ProbeWith(c.Rig.Prober())
	r.witness = &witness{evidence: c.Evidence, warnings: newWarnings(c.Suite.Log.Format), ledger: verdict.NewLedger(c.Suite), triggers: map[*trigger]bool{}}
	if c.Spectator != nil {
		r.player.Spy(c.Spectator.Look)
		r.witness.spectator = c.Spectator
	}
	r.feed = gamelog.Follow(c.Suite.LogOn(c.Platform), c.Suite.Secrets.Mask, r.witness, c.Rig.Logs...)
	defer r.feed.Close()
	ctx, r.halt = context.WithCancelCause(ctx)
	defer r.halt(nil)
	r.night, r.gates = ctx, c.Suite.GatesOn(c.Platform)

	r.album = snapshot.NewAlbum(snapshot.Shelf{Suite: c.Suite.Dir, Platform: c.Platform})

	first := 1
	if c.Resumed != nil {
		first, r.gates = first+len(c.Resumed.Cycles), c.Resumed.Gates
		r.album.Resume(ctx, *c.Resumed, c.Evidence.Dir())
		r.Rig.Enter(r.ID, lastCycle(*c.Resumed))
		r.owed = leftBehind(*c.Resumed, c.Cases)
	} else {
		r.emit(ctx, r.Started(r.Rig.Name(), r.Now()))
		r.Rig.Enter(r.ID, 0)
		r.owed = c.Owed
	}
	_ = r.settleOwed() // the next cycle tries again, and reports it
	r.sample(ctx, event.RunStart, 0)
	cut := r.cycles(ctx, first)
	r.sample(ctx, event.RunEnd, 0)
	r.emit(ctx, event.RunEnded{At: r.Now(), Cut: cut})
	return r.sinkErr
}

// Runs reports whether a case is tried at all, given a bridge.
func Runs(cs *suite.Case) bool { return standingExcuse(cs, true) == nil }

// Started returns the first event of a run on a device, or on none if it has lanes.
func (c Config) Started(device string, at time.Time) event.RunStarted {
	mask := c.Suite.Secrets.Mask
	e := event.RunStarted{
		ID: c.ID, At: at, Mode: cmp.Or(c.Mode, event.Regression), Suite: mask(c.Suite.Name), SuiteHash: c.Suite.Hash, Build: mask(c.Build),
		Platform: c.Platform, Device: device, Plan: c.Plan, Gates: c.Suite.GatesOn(c.Platform),
		DeviceName: mask(c.Suite.Device.Name), Known: map[string]event.KnownBug{},
	}
	if c.Mode == event.Calibration { // one cycle shows no growth, so no pass could be clean
		e.Gates.Memory = event.MemoryGate{}
	}
	for _, c := range c.Cases {
		e.Cases = append(e.Cases, event.Case{ID: c.ID, Title: mask(c.Title)})
		if c.Known != nil {
			e.Known[c.ID] = c.Known.KnownBug
		}
	}
	return e
}

// cycles returns why the run ended early, if it did.
func (r *runner) cycles(ctx context.Context, first int) string {
	var last *cycle
	defer func() {
		if last != nil {
			last.leave(ctx) // it may have kept the game
		}
	}()
	abandoned := 0
	for r.nth = first; r.Plan.Allows(r.nth, r.Now()); r.nth++ {
		if abandoned == mostAbandoned {
			return fmt.Sprintf("%d cycles in a row were abandoned", abandoned)
		}
		if fit, cut := r.rest(ctx, last); !fit {
			return cut
		} else if !r.Plan.Allows(r.nth, r.Now()) {
			break
		}
		n, dealt := r.nth, true
		if r.Deal != nil {
			n, dealt = r.Deal(ctx)
		}
		if !dealt && ctx.Err() != nil {
			return Interrupted
		} else if !dealt {
			break
		}
		if last, abandoned = r.cycle(ctx, n), abandoned+1; last.abandoned == "" {
			abandoned = 0
		}
		if endless := r.Plan.Cycles == 0; endless && !last.begun && ctx.Err() == nil {
			return "none of its cases can run"
		} else if endless && abandoned > 0 && abandoned < mostAbandoned {
			// A server that is restarting must not use up the night's chances in a second.
			_ = pause.For(ctx, min(r.Suite.Limits.Offline/200<<abandoned, r.Plan.Until.Sub(r.Now())))
		}
		if cause := context.Cause(ctx); errors.Is(cause, errOffline) {
			return r.Suite.Secrets.Mask(cause.Error())
		} else if cause != nil {
			return Interrupted
		}
	}
	return ""
}

// emit hands an event to the sink. If the record cannot be written the run
// stops, since what it went on to find would be lost.
func (r *runner) emit(ctx context.Context, e event.Event) {
	ctx, cancel := chore(ctx)
	defer cancel()
	if r.sinkErr == nil {
		if r.sinkErr = r.Sink.Append(ctx, r.masked(e)); r.sinkErr != nil {
			r.halt(r.sinkErr)
		}
	}
}

// masked hides secrets in the sentences of an event.
func (r *runner) masked(e event.Event) event.Event {
	mask := r.Suite.Secrets.Mask
	switch e := e.(type) {
	case event.CaseEnded:
		e.Result.Detail, e.Result.Clue.Target = mask(e.Result.Detail), mask(e.Result.Clue.Target)
		return e
	case event.CaseAmended:
		e.Detail, e.Clue.Target = mask(e.Detail), mask(e.Clue.Target)
		return e
	case event.Incident:
		e.Detail = mask(e.Detail)
		return e
	case event.Crash:
		e.Detail = mask(e.Detail)
		return e
	default:
		return e
	}
}

// remark writes what the runner does between the lines of the cycle's log.
func (r *runner) remark(text string) { r.Evidence.Remark(time.Now(), r.Suite.Secrets.Mask(text)) }

// sync reads the logs to their end, even after the context has ended.
func (r *runner) sync(ctx context.Context) {
	ctx, cancel := chore(ctx)
	defer cancel()
	if errors.Is(r.feed.Sync(ctx), context.DeadlineExceeded) {
		r.witness.Gap("the log", "reading it took more than "+choreTime.String())
	}
}

func chore(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), choreTime)
}
