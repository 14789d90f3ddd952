package gamelog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

// readLimit bounds a read that nobody is waiting for. A source never waits for
// the game, so one that takes this long has lost its disk or its link.
const readLimit = time.Minute

// A Listener hears what a [Feed] reads. It is called with the feed's lock held,
// never concurrently, and must not call the feed.
type Listener interface {
	Line(event.Line)

	// Gap says that lines may have been lost just now.
	Gap(source, why string)

	// Unreadable is called on each change; an empty why means readable again.
	Unreadable(source, why string)
}

// A Marker is a source that needs to know when marks are made.
type Marker interface {
	// Marked says that whatever the source has seen is older than the next
	// input. With launch, the game is stopped and about to start, so a rewrite
	// is expected. It never overlaps a Read.
	Marked(launch bool)
}

// A Feed turns the bytes of a game's logs into lines. It does no I/O of its own.
type Feed struct {
	rules   Rules
	mask    func(string) string
	sources []*source
	stop    context.CancelFunc
	running sync.WaitGroup

	mu     sync.Mutex
	to     Listener
	mark   event.Mark
	echoes echoes
}

type source struct {
	log  device.Log
	turn chan struct{} // held while reading; unlike a mutex, a wait for it can be given up

	// These are guarded by the feed's lock.
	streams    []*stream
	unreadable string
	behind     bool       // a read failed, so older bytes may be waiting
	since      event.Mark // while behind, the mark in force when the reads began to fail
}

// Follow reads the sources as they are written, until Close. Mask hides secrets
// in a line's text.
func Follow(rules Rules, mask func(string) string, to Listener, sources ...device.Log) *Feed {
	ctx, stop := context.WithCancel(context.Background())
	f := &Feed{rules: rules, mask: mask, to: to, stop: stop}
	f.echoes.forget()
	for _, log := range sources {
		f.sources = append(f.sources, &source{log: log, turn: make(chan struct{}, 1)})
	}
	for _, s := range f.sources {
		f.running.Go(func() { f.follow(ctx, s) })
	}
	return f
}

// Sync reads every source to its end. It returns only the context's error; a
// source's goes to the listener.
func (f *Feed) Sync(ctx context.Context) error {
	return f.sync(ctx, func(*source) {})
}

// Mark reads every source to its end, then advances the mark and returns it.
// Lines that begin from now on carry that mark or a later one.
func (f *Feed) Mark(ctx context.Context) (event.Mark, error) {
	return f.advance(ctx, false)
}

// Launching is Mark for a game that is stopped and about to be launched. It also
// ends unfinished lines, and tells the sources to expect a rewrite.
func (f *Feed) Launching(ctx context.Context) (event.Mark, error) {
	return f.advance(ctx, true)
}

// Flush reads every source to its end and delivers unfinished last lines, for a
// writer that has ended.
func (f *Feed) Flush(ctx context.Context) error {
	return f.sync(ctx, f.endLines)
}

// Close stops following. It leaves the sources open.
func (f *Feed) Close() {
	f.stop()
	f.running.Wait()
}

func (f *Feed) advance(ctx context.Context, launch bool) (event.Mark, error) {
	err := f.sync(ctx, func(s *source) {
		if launch {
			f.endLines(s)
		}
		if m, ok := s.log.(Marker); ok {
			m.Marked(launch)
		}
	})
	if err != nil {
		return 0, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if launch {
		f.echoes.forget()
	}
	f.mark++
	return f.mark, nil
}

// sync reads each source, and calls then before anyone else can read it.
func (f *Feed) sync(ctx context.Context, then func(*source)) error {
	for _, s := range f.sources {
		select {
		case s.turn <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		var err error
		if courier, ok := s.log.(device.Courier); ok {
			err = courier.CatchUp(ctx)
		}
		if err == nil {
			err = f.read(ctx, s)
		}
		if ctx.Err() == nil {
			f.report(s, err)
			then(s)
		}
		<-s.turn
	}
	return ctx.Err()
}

func (f *Feed) follow(ctx context.Context, s *source) {
	for ctx.Err() == nil {
		select {
		case s.turn <- struct{}{}:
		case <-ctx.Done():
			return
		}
		bounded, cancel := context.WithTimeout(ctx, readLimit)
		err := f.read(bounded, s)
		cancel()
		if ctx.Err() == nil {
			f.report(s, err)
		}
		<-s.turn
		s.log.Wait(ctx)
	}
}

func (f *Feed) read(ctx context.Context, s *source) error {
	return s.log.Read(ctx, func(c device.Chunk) {
		f.mu.Lock()
		defer f.mu.Unlock()
		st := f.stream(s, cmp.Or(c.Stream, s.log.Name()))
		switch {
		case c.Fresh:
			st.restart()
		case c.Gap != "":
			st.interrupt()
		}
		if c.Gap != "" {
			st.gap(c.Gap)
		}
		mark := f.mark
		if c.Early {
			mark--
		}
		if s.behind && s.since != mark && len(c.Data) > 0 {
			// These bytes may have been there before the last input.
			mark = s.since
			st.gap(fmt.Sprintf("%s could not be read before an input, so its lines cannot be placed before or after it", st.name))
		}
		st.header = c.Header
		st.write(c.Data, mark)
	})
}

// report records how a read of s ended.
func (f *Feed) report(s *source, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	// A log that does not exist holds nothing that could turn up late.
	behind := err != nil && !errors.Is(err, fs.ErrNotExist)
	if behind && !s.behind {
		s.since = f.mark
	}
	s.behind = behind

	why := ""
	if err != nil {
		why = f.mask(err.Error())
	}
	if why != s.unreadable {
		s.unreadable = why
		f.to.Unreadable(s.log.Name(), why)
	}
}

func (f *Feed) endLines(s *source) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, st := range s.streams {
		st.finish()
	}
}

func (f *Feed) stream(s *source, name string) *stream {
	if i := slices.IndexFunc(s.streams, func(st *stream) bool { return st.name == name }); i >= 0 {
		return s.streams[i]
	}
	classifier := newClassifier(f.rules)
	st := &stream{
		name: name,
		gap:  func(why string) { f.to.Gap(name, f.mask(why)) },
		emit: func(line event.Line) {
			line.Shown = f.mask(line.Text)
			classifier.classify(&line)
			if len(f.sources) > 1 || len(s.streams) > 1 {
				f.echoes.number(&line, f.rules.message(line))
			}
			f.to.Line(line)
		},
	}
	s.streams = append(s.streams, st)
	return st
}
