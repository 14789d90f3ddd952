// Package worker offers a host's devices to a lab. Each device takes up the
// oldest run that it fits, and plays a lane of it. A lane's events go to an
// outbox on this host first, and a shipper takes them from there to the hub, so
// that neither an outage nor a kill loses any.
package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"midwatch/internal/fleet"
	"midwatch/internal/lab"
	"midwatch/internal/pause"
)

const (
	// orderTime is how often a worker looks at the hub's list of runs.
	orderTime = lab.Beat / 2
	// partingTime is how long a worker that was told to stop goes on shipping, once its games have ended.
	partingTime = 10 * time.Second
	// lockGrace lets the system release the lock of a process that was just killed.
	lockGrace = time.Second
)

// Config is what a worker offers, and to whom.
type Config struct {
	Access  lab.Access
	Name    string
	Version string
	Dir     string   // its data folder, which no other worker may be using
	Devices []string // phones and instances; empty means each attached phone, and the host itself
	Labels  lab.Labels
	Values  map[string]string // for suites' variables, unless a run gives its own
	// Say and Warn take a line of progress and a fault. They may be called concurrently.
	Say  func(string)
	Warn func(error)
}

// A worker is a host at work.
type worker struct {
	Config
	instance string
	hub      *lab.Conn
	outbox   *outbox

	tasks    sync.WaitGroup  // duties and shippers
	playing  sync.WaitGroup  // lanes whose games may be running
	lastCall context.Context // outlasts the worker's own, for the shipping of what its stop cut short
	stopped  atomic.Bool
	unsent   atomic.Bool // it stopped before the hub had everything

	mu       sync.Mutex
	stations []*station
}

// Run works until the context ends. It waits for a hub that is away, so an
// error is one that waiting would not mend.
func Run(ctx context.Context, c Config) (err error) {
	w := &worker{Config: c, instance: rand.Text()}
	if w.Dir, err = filepath.Abs(w.Dir); err != nil {
		return err
	}
	lock, err := w.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	if w.outbox, err = openOutbox(ctx, w.Dir); err != nil {
		return err
	}
	defer w.outbox.close() //nolint:errcheck // each letter is on the disk already
	leftovers, err := w.takeUp(ctx)
	if err != nil {
		return err
	}
	w.prune()
	if w.hub, err = w.dial(ctx); w.hub == nil {
		return err
	}
	defer w.hub.Close()
	return outlast(ctx, fleet.Parting+partingTime, func() { w.work(ctx, leftovers) })
}

// outlast waits for work, but only for so long once the context has ended: a lane that hangs cannot be made to return.
func outlast(ctx context.Context, patience time.Duration, work func()) error {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
	}
	select {
	case <-done:
		return nil
	case <-time.After(patience):
		return fmt.Errorf("a device had not stopped after %v; start the worker again, which ends its game and ships what it holds", patience)
	}
}

func (w *worker) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(w.Dir, 0o700); err != nil {
		return nil, fmt.Errorf("%w; choose another data folder with --data", err)
	}
	ctx, cancel := context.WithTimeout(ctx, lockGrace)
	defer cancel()
	lock := flock.New(filepath.Join(w.Dir, "worker.lock"))
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("another worker is using %s; stop it, or give this one its own --name and --data", w.Dir)
	}
	return lock, err
}

// dial returns neither a link nor an error if the context ends first.
func (w *worker) dial(ctx context.Context) (*lab.Conn, error) {
	for told := false; ; told = true {
		hub, err := lab.Dial(ctx, w.Access)
		if !errors.Is(err, lab.ErrAway) {
			return hub, err
		}
		if !told {
			w.Warn(fmt.Errorf("%w; waiting for it", err))
		}
		if pause.For(ctx, retryTime) != nil {
			return nil, nil //nolint:nilerr // being told to stop is no fault
		}
	}
}

func (w *worker) work(ctx context.Context, leftovers []berth) {
	lastCall, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	w.lastCall = lastCall
	for _, b := range leftovers {
		close(w.startShipper(b).posted)
	}
	w.scan(ctx)
	w.announce(ctx)
	w.Say(fmt.Sprintf("%s is at work for %s, with %s", w.Name, w.Access.URL, w.offer()))

	var chores sync.WaitGroup
	chores.Go(func() {
		for w.gauge(ctx); pause.For(ctx, scanTime) == nil; w.gauge(ctx) {
			w.scan(ctx)
		}
	})
	chores.Go(func() { w.beat(lastCall) })
	duties, recall := context.WithCancel(lastCall)
	for ok := true; ok; ok = pause.For(ctx, orderTime) == nil {
		w.review(ctx, duties)
	}

	w.stopped.Store(true)
	recall()
	w.playing.Wait()
	defer time.AfterFunc(partingTime, hangUp).Stop()
	w.tasks.Wait()
	hangUp()
	chores.Wait()
	if !w.unsent.Load() { // or it stays on the list, to be seen as lost
		_ = w.hub.Leave(context.WithoutCancel(ctx), w.Name)
	}
}

// review shows each station the hub's runs. The work that they take up ends with duties.
func (w *worker) review(ctx, duties context.Context) {
	orders, err := w.hub.Orders(ctx)
	if err != nil {
		return // beat tells of an outage
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.stations {
		s.review(duties, orders, func(ctx context.Context, o lab.Order, d *duty) {
			w.playing.Add(1)
			d.played = sync.OnceFunc(w.playing.Done)
			w.tasks.Go(func() {
				defer d.played()
				s.relieve(w.serve(ctx, s, o, d))
			})
		})
	}
}

// beat keeps the worker on the hub's list, and tells when the hub goes and comes.
func (w *worker) beat(ctx context.Context) {
	for was, n := true, 1; pause.For(ctx, lab.Beat) == nil; n++ {
		if n == 2 {
			w.mindTwin(ctx)
		}
		w.announce(ctx)
		switch is := w.hub.Connected(); {
		case is && !was:
			w.Say("the hub is back")
			was = is
		case was && !is:
			w.Say("the hub is out of reach; cycles in hand go on, and are sent when it is back")
			was = is
		}
	}
}

// mindTwin warns if another process has announced itself by this one's name since its last beat.
func (w *worker) mindTwin(ctx context.Context) {
	others, _ := w.hub.Workers(ctx) // it is only a warning
	if slices.ContainsFunc(others, func(o lab.Worker) bool { return o.Name == w.Name && o.Instance != w.instance && o.Silent < lab.Beat }) {
		w.Warn(fmt.Errorf("another worker is called %s too, so the lab sees only one at a time; give each its own --name", w.Name))
	}
}

func (w *worker) devices() (devices []lab.Device) {
	w.mu.Lock()
	stations := slices.Clone(w.stations)
	w.mu.Unlock()
	for _, s := range stations {
		if d, offered := s.show(); offered {
			devices = append(devices, d)
		}
	}
	return devices
}

func (w *worker) offer() string {
	var names []string
	for _, d := range w.devices() {
		names = append(names, d.Name)
	}
	return strings.Join(names, ", ")
}

func (w *worker) announce(ctx context.Context) {
	_ = w.hub.Announce(ctx, lab.Worker{Name: w.Name, Instance: w.instance, Version: w.Version, Devices: w.devices()}) // the next beat tries again
}

func (w *worker) warn(err error) {
	if err != nil {
		w.Warn(err)
	}
}
