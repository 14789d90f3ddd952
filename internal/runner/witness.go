package runner

import (
	"context"
	"sync"

	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/verdict"
)

// A witness shares the ledger between the runner and the goroutines that hear
// the game, and ends the runner's waits as soon as the ledger gives cause.
type witness struct {
	evidence  *evidence.Locker
	warnings  *warnings
	spectator Spectator // may be nil

	mu       sync.Mutex
	ledger   *verdict.Ledger
	triggers map[*trigger]bool
}

type trigger struct {
	cause  func(*verdict.Ledger) error
	cancel context.CancelCauseFunc
}

// tell runs f on the ledger.
func (w *witness) tell(f func(*verdict.Ledger)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f(w.ledger)
	for t := range w.triggers {
		if cause := t.cause(w.ledger); cause != nil {
			t.cancel(cause)
		}
	}
}

// ask returns what f reads from the ledger.
func ask[T any](w *witness, f func(*verdict.Ledger) T) (answer T) {
	w.tell(func(l *verdict.Ledger) { answer = f(l) })
	return answer
}

// until returns a context that ends as soon as cause returns an error.
func (w *witness) until(ctx context.Context, cause func(*verdict.Ledger) error) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	t := &trigger{cause, cancel}
	w.tell(func(*verdict.Ledger) { w.triggers[t] = true })
	return ctx, func() {
		w.tell(func(*verdict.Ledger) { delete(w.triggers, t) })
		cancel(nil)
	}
}

// alarm is the cause that ends a wait at a crash or a forbidden line.
func alarm(l *verdict.Ledger) error {
	if f := l.Alarm(); f != nil {
		return f
	}
	return nil
}

func (w *witness) Line(line event.Line) {
	w.evidence.Line(line)
	w.warnings.line(line)
	if w.spectator != nil {
		w.spectator.Line(line)
	}
	w.tell(func(l *verdict.Ledger) { l.Line(line) })
}

func (w *witness) Gap(source, why string) {
	w.tell(func(l *verdict.Ledger) { l.Gap(source, why) })
}

func (w *witness) Unreadable(source, why string) {
	w.tell(func(l *verdict.Ledger) { l.Unreadable(source, why) })
}
