package soak

import (
	"context"
	"image"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"midwatch/internal/demo/fault"
	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/pause"
)

// A table is a device that runs the board game inside this process, and waits
// only on timers and channels.
type table struct {
	board
	journal fault.Journal
	faults  func(cycle int) []fault.Fault
	log     *pipe
	game    *life // nil when stopped
}

func (*table) Name() string { return "table" }

func (d *table) Output() device.Log { return d.log }

func (d *table) Launch(ctx context.Context, how device.Launch) (<-chan event.Exit, error) {
	if err := d.Stop(ctx); err != nil {
		return nil, err
	}
	env := map[string]string{}
	for _, pair := range how.Env {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	cycle, err := strconv.Atoi(env["MIDWATCH_CYCLE"])
	if err != nil {
		return nil, err
	}
	trouble, err := d.journal.Launch(env["MIDWATCH_RUN"], cycle, d.faults(cycle))
	if err != nil {
		return nil, err
	}
	kind := trouble.Strike(fault.AtLaunch)
	if kind == fault.FailedLaunch {
		if err := trouble.Close(); err != nil {
			return nil, err
		}
		return nil, &device.ExitError{Exit: event.Exit{Code: 1}}
	}
	if trouble.Strike(fault.AtLoad) == fault.Warning {
		d.log.println("WARNING: a texture has no mipmaps")
	}
	d.game = &life{trouble: trouble, log: d.log, exit: make(chan event.Exit, 1), ended: make(chan struct{}), deaf: kind == fault.Deaf}
	return d.game.exit, nil
}

func (d *table) Stop(ctx context.Context) error {
	g := d.game
	if d.game = nil; g == nil {
		return nil
	}
	if g.deaf {
		_ = pause.For(ctx, 2*time.Second)
	}
	g.Lock()
	defer g.Unlock()
	g.end(event.Exit{Code: -1, Signal: "SIGTERM"})
	return g.trouble.Close()
}

func (d *table) Close(ctx context.Context) error { return d.Stop(ctx) }

// ask runs f in the game. A frozen one never gets to it.
func (d *table) ask(ctx context.Context, f func(*life)) error {
	g := d.game
	if g == nil || g.over() {
		return device.ErrNoGame
	}
	g.Lock()
	frozen := g.frozen != fault.None
	if !frozen {
		f(g)
	}
	g.Unlock()
	if frozen {
		<-ctx.Done()
		return ctx.Err()
	}
	return nil
}

func (d *table) Ping(ctx context.Context) error { return d.ask(ctx, func(*life) {}) }

func (d *table) Capture(ctx context.Context, frame *image.RGBA) error {
	return d.ask(ctx, func(g *life) { d.draw(frame, g, int(time.Now().UnixMilli()/10)) })
}

func (d *table) Send(ctx context.Context, in device.Input) error {
	return d.ask(ctx, func(g *life) {
		stroke, pointer := in.(device.Stroke)
		button := slices.IndexFunc(d.pictures[:perPage], func(p *image.RGBA) bool { return stroke.From.In(p.Rect) })
		switch {
		case !pointer, g.cover == fault.KnownPopup && stroke.From.In(d.pictures[popup].Rect):
			g.back()
		case g.cover == fault.None && button >= 0:
			g.tap(g.page*perPage + button)
		}
	})
}

// A pipe is the game's output.
type pipe struct {
	mu     sync.Mutex
	unread []byte
	more   chan struct{}
}

func (*pipe) Name() string { return "output" }

func (p *pipe) println(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unread = append(append(p.unread, text...), '\n')
	select {
	case p.more <- struct{}{}:
	default:
	}
}

func (p *pipe) Read(_ context.Context, deliver func(device.Chunk)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.unread) > 0 {
		deliver(device.Chunk{Data: p.unread})
		p.unread = p.unread[:0]
	}
	return nil
}

func (p *pipe) Wait(ctx context.Context) {
	select {
	case <-p.more:
	case <-ctx.Done():
	}
}
