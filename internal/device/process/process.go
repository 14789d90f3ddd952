// Package process runs a program on this host so that nothing it prints is
// held back and nothing it starts is left behind.
package process

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"midwatch/internal/event"
)

const (
	// grace is enough to save settings and leave. A game that takes longer is
	// usually showing an "are you sure?" that nobody will answer.
	grace = 2 * time.Second
	// killWait lets the system take back a large game's memory. Only a process
	// that is stuck in a driver outlasts it.
	killWait = 5 * time.Second
	// stopPoll is how often Stop looks: no event tells of a grandchild's end.
	stopPoll = 5 * time.Millisecond
)

// A Process is a running program and all that it starts. Call Stop even after
// it has ended by itself.
type Process struct {
	pid     int
	group   *group
	detach  func() // lets go of its output
	exit    event.Exit
	done    chan struct{}
	exited  chan event.Exit
	stopped bool
}

// Start runs the program with its output going to out, in place of any earlier
// process's. The program ends when midwatch does, and does not get its Ctrl-C.
func Start(spec Spec, out *Output) (*Process, error) {
	cmd, err := spec.command()
	if err != nil {
		return nil, err
	}
	term, err := openTerminal()
	if err != nil {
		return nil, fmt.Errorf("opening a terminal for the output of %s: %w", cmd.Path, err)
	}
	out.attach(term)
	return spawn(cmd, term.child, func() { out.detach(term) })
}

func spawn(cmd *exec.Cmd, output *os.File, detach func()) (*Process, error) {
	cmd.Stdout, cmd.Stderr = output, output
	p := &Process{detach: detach, done: make(chan struct{}), exited: make(chan event.Exit, 1)}
	started := make(chan error)
	go p.run(cmd, started)
	if err := <-started; err != nil {
		detach()
		return nil, fmt.Errorf("starting %s: %w; check that it runs by hand in its folder", cmd.Path, err)
	}
	return p, nil
}

func (p *Process) run(cmd *exec.Cmd, started chan<- error) {
	// Linux sends the parent-death signal when the starting thread ends, so
	// that thread is kept for as long as the program runs.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var err error
	if p.group, err = startGroup(cmd); err != nil {
		started <- err
		return
	}
	p.pid = cmd.Process.Pid
	started <- nil

	p.exit = event.Exit{Code: -1}
	if _ = cmd.Wait(); cmd.ProcessState != nil { // the state says all that the error does
		p.exit = exitOf(cmd.ProcessState)
	}
	close(p.done)
	p.exited <- p.exit
}

// Pid is the program's process id.
func (p *Process) Pid() int { return p.pid }

// Done is closed when the program has ended, whatever its children do. By then
// all of its output can be read.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit tells how the program ended. It is valid once Done is closed.
func (p *Process) Exit() event.Exit { return p.exit }

// Exited receives one value, just after Done is closed.
func (p *Process) Exited() <-chan event.Exit { return p.exited }

// Stop asks the program and all that it started to end, and kills them after a
// grace or when the context ends. It returns as soon as they are gone, and
// fails only if they cannot be killed. Calls do not overlap.
func (p *Process) Stop(ctx context.Context) error {
	if p.stopped {
		return nil
	}
	asking, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	p.group.ask(asking)
	if !p.awaitEnd(asking, func() {}) {
		killing, cancel := context.WithTimeout(context.WithoutCancel(ctx), killWait)
		defer cancel()
		// Killing again at each look catches what was forked in between.
		if !p.awaitEnd(killing, p.group.kill) {
			return fmt.Errorf("process %d or a child of it still runs %v after being killed: it may be stuck in a driver; check the system log", p.pid, killWait)
		}
	}
	p.stopped = true
	p.group.close()
	p.detach()
	return nil
}

// awaitEnd reports whether the whole group ended before the context did.
func (p *Process) awaitEnd(ctx context.Context, urge func()) bool {
	tick := time.NewTicker(stopPoll)
	defer tick.Stop()
	for done := p.done; ; {
		last := ctx.Err() != nil // on a busy host, the look before it may be seconds old
		urge()
		select {
		case <-done:
			done = nil
		default:
		}
		if ended := done == nil && !p.group.alive(); ended || last {
			return ended
		}
		select {
		case <-done:
			done = nil
		case <-tick.C:
		case <-ctx.Done():
		}
	}
}
