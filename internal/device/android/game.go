package android

import (
	"strconv"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/lazy"
)

// mostHeld bounds the lines that wait for the game's process to be known.
const mostHeld = 20000

// A game is one launch, as logcat tells of it. Logcat's lock guards all but its channels.
type game struct {
	pkg     string
	pass    func(entry)
	deliver func(device.Chunk)

	pid       int
	family    map[int]string // the names of the package's processes
	showing   map[int]bool   // those of them that were started for an activity
	reporters map[int]bool   // that are writing its crash report
	held      []entry
	last      entry     // of its own lines
	doubted   time.Time // when it last seemed to have left the screen
	fate      *news     // the most telling word of its end

	stirred chan struct{} // there is such word
	dismiss func()        // ends the watch on it
	ended   chan struct{} // closed once its end has been told
}

func newGame(pkg string, pass func(entry), deliver func(device.Chunk)) *game {
	return &game{
		pkg: pkg, pass: pass, deliver: deliver, family: map[int]string{}, showing: map[int]bool{}, reporters: map[int]bool{},
		stirred: make(chan struct{}, 1), ended: make(chan struct{}),
	}
}

// adopt names the game's main process, unless that is known.
func (g *game) adopt(pid int) {
	if g.pid != 0 {
		return
	}
	held := g.held
	g.pid, g.family[pid], g.held = pid, g.pkg, nil
	for _, e := range held {
		g.hear(e)
	}
}

var (
	// Up to Android 11, the log leaves out an app's lines and says so.
	chatty      = lazy.Regexp(`\b(identical|expire) (\d+) line`)
	unitySignal = lazy.Regexp(`\bsignal \d+ \((SIG\w+)\)`)
)

func (g *game) hear(e entry) {
	n, isNews := parseNews(e)
	if g.pid == 0 {
		if len(g.held) < mostHeld {
			g.held = append(g.held, e)
		}
		if isNews && n.name == g.pkg && n.pid != 0 && n.kind <= nativeCrash {
			g.adopt(n.pid)
		}
		return
	}
	if isNews {
		g.learn(n, e)
	}
	switch {
	case e.tag == "chatty" && (g.family[e.pid] != "" || strings.Contains(e.text, "("+g.pkg+")")):
		g.fillIn(e)
	case g.family[e.pid] != "":
		if g.last = e; !isNews {
			g.explain(e)
		}
		g.pass(e)
	case g.reporters[e.pid]:
		g.pass(e)
	}
}

func (g *game) learn(n news, e entry) {
	switch main := n.pid == g.pid || n.pid == 0 && n.name == g.pkg; {
	case n.kind == started:
		if strings.HasPrefix(n.name, g.pkg+":") {
			g.family[n.pid], g.showing[n.pid] = n.name, strings.Contains(n.more, "activity")
		}
	case n.kind == finished:
		if main {
			g.doubt()
		}
	case main, g.family[n.pid] != "" && (n.kind <= nativeCrash || g.showing[n.pid] && n.kind <= lowMemory):
		if n.name = g.family[n.pid]; e.tag == "DEBUG" {
			g.reporters[e.pid] = true
		}
		g.seal(n)
	default:
		delete(g.family, n.pid) // a service may come and go, and its id be used again
	}
}

// seal takes word of the game's end, unless it has had better.
func (g *game) seal(n news) {
	if f := g.fate; f == nil || f.kind > lowMemory && n.kind < f.kind || f.kind == n.kind && f.more == "" {
		g.fate = &n
	}
	g.stir()
}

// doubt has the watch find out whether the game still has an activity.
func (g *game) doubt() {
	g.doubted = time.Now()
	g.stir()
}

func (g *game) stir() {
	select {
	case g.stirred <- struct{}{}:
	default:
	}
}

// explain takes the exception from the line that follows word of a Java crash.
func (g *game) explain(e entry) {
	if f := g.fate; f != nil && f.kind == javaCrash && e.tag == "AndroidRuntime" {
		if signal := group(unitySignal(), e.text); signal != "" { // which Unity throws as a java.lang.Error
			g.fate = &news{kind: nativeCrash, more: signal}
		} else if strings.Contains(e.text, "DeadSystem") {
			g.fate = &news{kind: upset, more: "Android itself restarted"}
		} else if f.more == "" {
			f.more = e.text // whole, since a secret that is cut could not be masked
		}
	}
}

// fillIn makes up for lines that the log has left out.
func (g *game) fillIn(e entry) {
	m := chatty().FindStringSubmatch(e.text)
	if m == nil {
		return
	}
	if n, _ := strconv.Atoi(m[2]); m[1] == "identical" && n <= mostHeld && g.last.pid == e.pid {
		for range n {
			g.pass(g.last)
		}
		return
	}
	g.deliver(device.Chunk{Gap: "the phone dropped " + m[2] + " of the game's lines; raise \"Logger buffer sizes\" in its developer options"})
}
