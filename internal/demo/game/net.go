package game

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"midwatch/internal/demo/fault"
)

// A reply takes about as long as one from a server in the same country.
const (
	quickestReply = 10 * time.Millisecond
	slowestReply  = 40 * time.Millisecond
)

// A network carries calls to the make-believe server, which answers in order
// unless a reply is late.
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
	fault fault.Kind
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
	c := call{name: name, from: g.place, serve: serve, fault: g.trouble.Strike(name)}
	if g.derail(c) {
		return
	}
	g.trouble.Note(fault.Entry{Deed: fault.Called, Name: name})
	if c.fault != fault.SlowReply {
		g.logf(info, "net", "-> %s", strings.TrimSpace(name+" "+args))
	}
	switch c.fault {
	case fault.SlowReply:
		c.due = g.now + slowReply
	case fault.LateReply:
		c.due = g.now + lateReply
	default:
		c.due = g.now + quickestReply + time.Duration(g.net.delays.Int64N(int64(slowestReply-quickestReply)))
	}
	g.net.pending = append(g.net.pending, c)
}

func (g *Game) poll() {
	for {
		i := slices.IndexFunc(g.net.pending, func(c call) bool { return c.due <= g.now || c.fault != fault.LateReply })
		if i < 0 || g.net.pending[i].due > g.now {
			break
		}
		c := g.net.pending[i]
		g.net.pending = slices.Delete(g.net.pending, i, i+1)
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
	if c.fault != fault.MissingAnchor {
		g.attest(fault.Replied, c.name, "net", strings.TrimSpace(fmt.Sprintln("<-", c.name, status, r.fields)))
	}
	if r.toast != "" {
		g.announce(r.toast)
	}
	// A player who has moved on meanwhile is not pulled back.
	if r.next != nowhere && g.place == c.from {
		g.enter(r.next)
	}
	g.afflict(c)
}
