package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"midwatch/internal/event"
)

const (
	// tailSize holds the last few lines, where a script says why it failed.
	tailSize = 1 << 10
	// lastWords is how long the output of a failed chore is awaited. It is
	// used up only if a child keeps the output open.
	lastWords = 250 * time.Millisecond
)

// Chores runs commands to their end. What a command that succeeds leaves
// running, such as a server, lives on until Close. Calls do not overlap.
type Chores struct{ left []*Process }

// A ChoreError reports a command that failed or did not end in time.
type ChoreError struct {
	Exit  event.Exit
	Cause error // the context's, if that cut it short
	// Said is the end of its output, as it was written: whoever shows it masks
	// and quotes it. It starts with a whole line, so no secret is cut in two.
	Said string
}

func (e *ChoreError) Unwrap() error { return e.Cause }

func (e *ChoreError) Error() string {
	if e.Cause != nil {
		return fmt.Sprintf("was ended before it had finished (%v)", e.Cause)
	}
	return e.Exit.String()
}

// Run runs a command. If it fails, or the context ends first, it is ended with
// all that it started, and the error is a *ChoreError.
func (c *Chores) Run(ctx context.Context, spec Spec) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	cmd, err := spec.command()
	if err != nil {
		return err
	}
	// A pipe, since a terminal would hang up on a server when the command ends.
	// It is read for as long as anything holds it, so no writer ever blocks.
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	said := &tail{closed: make(chan struct{})}
	go said.follow(r)
	p, err := spawn(cmd, w, func() {})
	w.Close()
	if err != nil {
		return err
	}

	failure := new(ChoreError)
	select {
	case <-p.Done():
		if p.Exit().Code == 0 {
			c.keep(p)
			return nil
		}
	case <-ctx.Done():
		failure.Cause = context.Cause(ctx)
	}
	if err := p.Stop(ctx); err != nil {
		return errors.Join(failure.Cause, err)
	}
	failure.Exit, failure.Said = p.Exit(), said.last()
	return failure
}

// keep adds a command that has ended, and forgets those with nothing left.
func (c *Chores) keep(p *Process) {
	c.left = slices.DeleteFunc(append(c.left, p), func(p *Process) bool {
		if p.group.retain() {
			return false
		}
		p.group.close()
		return true
	})
}

// Close ends what the commands left running.
func (c *Chores) Close(ctx context.Context) error {
	errs := make([]error, len(c.left))
	var stops sync.WaitGroup
	for i, p := range c.left {
		stops.Go(func() { errs[i] = p.Stop(ctx) })
	}
	stops.Wait()
	c.left = nil
	return errors.Join(errs...)
}

// A tail keeps the end of a stream.
type tail struct {
	closed chan struct{}
	mu     sync.Mutex
	data   []byte
	cut    bool // data may start in the middle of a line
}

func (t *tail) follow(r io.ReadCloser) {
	_, _ = io.Copy(t, r) // however it ends, there is no more
	r.Close()
	close(t.closed)
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data...)
	if extra := len(t.data) - tailSize; extra > 0 {
		t.data, t.cut = slices.Delete(t.data, 0, extra), true
	}
	return len(data), nil
}

func (t *tail) last() string {
	select {
	case <-t.closed:
	case <-time.After(lastWords):
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.data)
	if t.cut {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(text)
}
