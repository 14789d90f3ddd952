package fleet

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/runner"
)

// Parting is how long an interrupted lane has to end its game and close its rig.
const Parting = 3 * ErrandTime

var errLeftBehind = errors.New("the run has gone on without this device")

// A minder stands in front of a lane's sink, and follows the lane for its crew.
type minder struct {
	*voyage
	seat     int
	sink     runner.Sink
	patience time.Duration
	silence  *time.Timer

	state   sync.Mutex
	started bool
	cycle   event.Cycle     // the one under way, with its reasons alone
	end     *event.RunEnded // nil until the lane has ended in order
	lost    error           // why an event was not recorded
	left    bool            // the lane is no longer heard
}

// attend plays a member's lane, notes what went wrong with it, and returns why it stopped short, if it did.
func (v *voyage) attend(ctx context.Context, seat int) (cut string) {
	member := v.Members[seat]
	defer v.dealer.leave(seat)
	if member.End != nil {
		return member.End.Cut
	}
	m := &minder{voyage: v, seat: seat, sink: member.Lane.Config.Sink, started: member.Lane.Config.Resumed != nil}
	err := member.Unfit
	if err == nil {
		err = m.mind(ctx, member.Lane)
	}
	m.state.Lock()
	defer m.state.Unlock()
	m.left, m.cycle.Unfinished = true, true
	v.dealer.settle(seat, Fruitless(m.cycle))

	note := event.Note{Kind: event.SetAside, At: time.Now(), Device: member.Key}
	switch {
	case m.lost != nil:
		note.Kind, note.Detail = event.EventsLost, m.lost.Error()
	case err != nil && !m.started:
		note.Kind, note.Detail = event.CouldNotBegin, err.Error()
	case err != nil:
		note.Detail = err.Error()
	case m.end.Cut == "" || m.end.Cut == runner.Interrupted:
		return m.end.Cut
	default:
		note.Detail = m.end.Cut
	}
	v.record(ctx, note)
	return note.Detail
}

// mind plays the lane in a goroutine of its own, so that a panic or a hang costs no other.
func (m *minder) mind(ctx context.Context, lane Lane) error {
	if m.patience = m.Patience; m.patience == 0 {
		m.patience = LongestSilence(lane.Config)
	}
	m.silence = time.NewTimer(m.patience)
	defer m.silence.Stop()
	lane.Config.Sink, lane.Config.Deal, lane.Config.Spent, lane.keptAwake = m, m.deal, m.dealer.spent, true

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- lane.PlayAmongOthers(ctx) }()
	var parted <-chan time.Time
	for interrupt := ctx.Done(); ; {
		select {
		case err := <-done:
			return err
		case <-interrupt:
			interrupt, parted = nil, time.After(Parting)
		case <-parted:
			return fmt.Errorf("it had not stopped %v after the interrupt; check that its game has ended", Parting)
		case <-m.silence.C:
			return fmt.Errorf("nothing was heard from it for %v; check the device, and that its game has ended", m.patience)
		}
	}
}

// LongestSilence is how long a lane may go without an event: more than an install, or a cycle with a repair at each end.
func LongestSilence(c runner.Config) time.Duration {
	offline := c.Suite.Limits.Offline
	for _, cs := range c.Cases {
		offline = max(offline, cs.Limits.Over(c.Suite.Limits).Offline)
	}
	return installTime + Parting + c.Suite.Limits.Cycle + 2*offline
}

func (m *minder) deal(ctx context.Context) (int, bool) {
	m.silence.Stop() // it may wait for the others, who have their own minders
	defer m.silence.Reset(m.patience)
	return m.dealer.deal(ctx, m.seat)
}

func (m *minder) Append(ctx context.Context, e event.Event) (err error) {
	m.state.Lock()
	defer m.state.Unlock()
	if m.left {
		return errLeftBehind
	}
	m.silence.Reset(m.patience)
	if err = m.begin(ctx); err == nil {
		err = m.sink.Append(ctx, e)
	}
	if err != nil {
		m.lost = err
		return err
	}
	switch e := e.(type) {
	case event.RunStarted:
		m.started = true
	case event.CaseEnded:
		m.cycle.Results = append(m.cycle.Results, event.Result{Reason: e.Result.Reason})
	case event.CycleEnded:
		m.cycle.Abandoned = e.Abandoned
		m.dealer.settle(m.seat, Fruitless(m.cycle))
		m.cycle = event.Cycle{}
	case event.RunEnded:
		m.end = &e
	}
	return nil
}
