package game

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// A reply takes about as long as one from a server in the same country.
const (
	quickestReply = 10 * time.Millisecond
	slowestReply  = 40 * time.Millisecond
)

// A network carries calls to the make-believe server, which answers in order.
type network struct {
	delays   *rand.Rand // of a fixed seed, so that equal inputs give equal runs
	pending  []call
	nextBeat time.Duration
}

type call struct {
	name  string
	from  place
	due   time.Duration
	serve func() reply
}

type reply struct {
	fields  string // key=value pairs for the log
	refusal string // the reason, if the server said no
	toast   string
	next    place // where the reply leads, if anywhere
}

func newNetwork() network {
	return network{delays: rand.New(rand.NewPCG(1, 2)), nextBeat: time.Second}
}

// send makes a call. Serve is the server's side of it, run when the reply is due.
func (g *Game) send(name, args string, serve func() reply) {
	g.logf(info, "net", "-> %s", strings.TrimSpace(name+" "+args))
	delay := quickestReply + time.Duration(g.net.delays.Int64N(int64(slowestReply-quickestReply)))
	g.net.pending = append(g.net.pending, call{name: name, from: g.place, due: g.now + delay, serve: serve})
}

func (g *Game) poll() {
	for len(g.net.pending) > 0 && g.net.pending[0].due <= g.now {
		c := g.net.pending[0]
		g.net.pending = g.net.pending[1:]
		g.deliver(c)
	}
	if g.now >= g.net.nextBeat {
		g.logf(debug, "net", "heartbeat seq=%d", g.now/time.Second)
		g.net.nextBeat = g.now.Truncate(time.Second) + time.Second
	}
}

func (g *Game) deliver(c call) {
	r := c.serve()
	status := "ok=true"
	if r.refusal != "" {
		status = "ok=false reason=" + r.refusal
	}
	g.logf(info, "net", "<- %s", strings.TrimSpace(fmt.Sprintln(c.name, status, r.fields)))
	if r.toast != "" {
		g.announce(r.toast)
	}
	// A player who has moved on meanwhile is not pulled back.
	if r.next != nowhere && g.place == c.from {
		g.enter(r.next)
	}
}
