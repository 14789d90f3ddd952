package studio

import (
	"slices"
	"sync"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/prose"
	"midwatch/internal/studio/offer"
	"midwatch/internal/studio/stream"
)

// sampleLines is how many of the latest lines a proposed pattern is tried on, at least.
const sampleLines = 1000

// An ear passes the game's lines on to the page and to the offers.
type ear struct {
	*offer.Log
	page *stream.Log
	// Each launch has a feed of its own, whose marks count from base. That is set while no feed runs.
	base, last event.Mark

	mu     sync.Mutex
	latest []string
	deaf   map[string]string // why a source cannot be read
}

// own turns the current feed's latest mark into one that no other launch has.
func (e *ear) own(mark event.Mark) event.Mark {
	e.last = e.base + mark
	return e.last
}

func (e *ear) Line(line event.Line) {
	line.Mark += e.base
	e.page.Add(line)
	e.Add(line)
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.latest) == 2*sampleLines {
		e.latest = slices.Delete(e.latest, 0, sampleLines)
	}
	e.latest = append(e.latest, line.Shown)
}

func (e *ear) Gap(source, why string) {
	e.page.Add(event.Line{Source: source, Shown: "(midwatch: lines may have been lost here: " + why + ")", At: time.Now()})
}

func (e *ear) Unreadable(source, why string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.deaf[source] = why
}

// others returns the latest lines but for the given ones.
func (e *ear) others(picked []string) []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(e.latest), func(line string) bool { return slices.Contains(picked, line) })
}

func (e *ear) troubles() (all []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for source, why := range e.deaf {
		if why != "" {
			all = append(all, "The log "+source+" cannot be read: "+prose.Sentence(why)+" Check the platform's `logs`.")
		}
	}
	slices.Sort(all)
	return all
}
