package gamelog

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

// heard is a Listener that keeps what it is told.
type heard struct {
	mu     sync.Mutex
	lines  []event.Line
	events []string // "MARK text", "gap", "unreadable" or "readable"
	why    string   // the last reason given
}

func (h *heard) Line(l event.Line) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lines = append(h.lines, l)
	h.events = append(h.events, fmt.Sprintf("%d %s", l.Mark, l.Text))
}

func (h *heard) Gap(_, why string) { h.note("gap", why) }

func (h *heard) Unreadable(_, why string) {
	if why == "" {
		h.note("readable", why)
	} else {
		h.note("unreadable", why)
	}
}

func (h *heard) note(what, why string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.events, h.why = append(h.events, what), why
}

func (h *heard) take() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	events := h.events
	h.events = nil
	return events
}

// A bench is a feed with its listener.
type bench struct {
	*Feed
	heard
	t testing.TB
}

func watch(t testing.TB, rules Rules, sources ...device.Log) *bench {
	b := &bench{t: t}
	b.Feed = Follow(rules, func(s string) string { return strings.ReplaceAll(s, "hunter2", "***") }, &b.heard, sources...)
	t.Cleanup(b.Close)
	return b
}

// want syncs, and checks what has been heard since the last check.
func (b *bench) want(events ...string) {
	b.t.Helper()
	check(b.t, b.Sync(b.t.Context()))
	if got := b.take(); !slices.Equal(got, events) {
		b.t.Fatalf("heard %.200q, want %.200q (last reason: %s)", got, events, b.why)
	}
}

func (b *bench) input() {
	_, err := b.Mark(b.t.Context())
	check(b.t, err)
}

func (b *bench) launch() {
	_, err := b.Launching(b.t.Context())
	check(b.t, err)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// memory is a source without I/O.
type memory struct {
	mu     sync.Mutex
	chunks []device.Chunk
	err    error
	wake   chan struct{}
}

func newMemory() *memory { return &memory{wake: make(chan struct{}, 1)} }

func (m *memory) Name() string { return "output" }

func (m *memory) Read(_ context.Context, deliver func(device.Chunk)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.err != nil {
		return m.err
	}
	for _, c := range m.chunks {
		deliver(c)
	}
	m.chunks = nil
	return nil
}

func (m *memory) Wait(ctx context.Context) {
	select {
	case <-m.wake:
	case <-ctx.Done():
	}
}

func (m *memory) write(text string) { m.send(device.Chunk{Data: []byte(text)}) }

func (m *memory) send(c device.Chunk) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.chunks = append(m.chunks, c)
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

func (m *memory) fail(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.err = err
}

// onDemand is a FileLog that is read only when the test says so.
type onDemand struct {
	*FileLog
	idle chan struct{}
}

func (o onDemand) Wait(ctx context.Context) {
	close(o.idle)
	<-ctx.Done()
}

func watchFiles(t testing.TB, patterns ...string) *bench {
	log := Files(patterns...)
	t.Cleanup(log.Close)
	return watchOnDemand(t, log)
}

func watchOnDemand(t testing.TB, log *FileLog) *bench {
	idle := make(chan struct{})
	b := watch(t, Rules{}, onDemand{log, idle})
	<-idle
	return b
}

// eager is a FileLog that is read without pause, to race with its writer.
type eager struct{ *FileLog }

func (eager) Wait(context.Context) { runtime.Gosched() }
