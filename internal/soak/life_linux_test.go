package soak

import (
	"fmt"
	"sync"
	"time"

	"midwatch/internal/demo/fault"
	"midwatch/internal/event"
)

// A life is one launch of the board game. It goes wrong as the demo game does.
type life struct {
	sync.Mutex
	trouble *fault.Trouble
	log     *pipe
	exit    chan event.Exit
	ended   chan struct{}

	page        int
	cover       fault.Kind
	frozen      fault.Kind
	black, deaf bool
}

func (g *life) over() bool {
	select {
	case <-g.ended:
		return true
	default:
		return false
	}
}

func (g *life) end(how event.Exit) {
	if !g.over() {
		close(g.ended)
		g.exit <- how
	}
}

// after runs f later, if the game is still running then.
func (g *life) after(d time.Duration, f func()) {
	time.AfterFunc(d, func() {
		g.Lock()
		defer g.Unlock()
		if !g.over() && g.frozen == fault.None {
			f()
		}
	})
}

func (g *life) back() {
	switch g.cover {
	case fault.None:
		g.page = 0
	case fault.KnownPopup, fault.StrayPopup:
		g.cover = fault.None
	default:
	}
}

func (g *life) tap(button int) {
	name := callOf(button)
	kind, delay := g.trouble.Strike(name), 10*time.Millisecond
	switch kind {
	case fault.Crash:
		g.end(event.Exit{Code: -1, Signal: "SIGSEGV"})
	case fault.Quit:
		g.end(event.Exit{})
	case fault.ScriptError:
		g.log.println("FATAL script error")
	case fault.Suspend, fault.Busy:
		g.frozen = kind
	case fault.Spinner:
		g.cover = kind
		g.chatter(1)
	case fault.DroppedTap:
	case fault.SlowReply:
		g.call(button, kind, 1200*time.Millisecond)
	case fault.LateReply:
		delay = 4 * time.Second
		fallthrough
	default:
		g.log.println("-> " + name)
		g.call(button, kind, delay)
	}
}

func (g *life) call(button int, kind fault.Kind, delay time.Duration) {
	name := callOf(button)
	g.trouble.Note(fault.Entry{Deed: fault.Called, Name: name})
	g.after(delay, func() {
		if kind != fault.MissingAnchor {
			g.trouble.Note(fault.Entry{Deed: fault.Replied, Name: name})
			g.log.println("<- " + name)
		}
		if button == perPage-1 {
			g.page = 1
		}
		if kind == fault.KnownPopup || kind == fault.StrayPopup || kind == fault.StuckPopup {
			g.cover = kind
		}
		g.black = g.black || kind == fault.Black
	})
}

func (g *life) chatter(attempt int) {
	g.log.println(fmt.Sprint("reconnecting, attempt ", attempt))
	g.after(200*time.Millisecond, func() { g.chatter(attempt + 1) })
}
