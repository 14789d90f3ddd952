package game

import (
	"fmt"
	"math/rand/v2"
	"time"
)

// Online sets up the edition with accounts, a patch, a market, a gacha and battles.
type Online struct {
	Seed    uint64      // decides the length of battles, and what a summons brings
	Offline func() bool // reports whether the network is down; nil means never
}

// The places of the online edition.
const (
	gate     place = "Gate"
	patching place = "Patch"
	plaza    place = "Plaza"
	daily    place = "Daily"
	market   place = "Market"
	altar    place = "Summon"
	arena    place = "Battle"
	stranded place = "Offline"
)

const (
	patchParts  = 2
	partTime    = 250 * time.Millisecond
	summonsTime = 20 * time.Second // unless it is skipped
	skipAfter   = 200 * time.Millisecond
	dailyGold   = 200
)

// A visit is the state of the online edition.
type visit struct {
	Online
	luck *rand.Rand

	parts    int           // of the patch, that have arrived
	partDue  time.Duration // zero unless one is on its way
	claimed  bool
	row      int // the first that the market shows
	dragged  int
	prize    class
	revealed bool
	foe      int // the blows that it can still take
	rounds   int
	again    func() // the call that found no network
}

func newVisit(o *Online) *visit {
	if o == nil {
		return nil
	}
	return &visit{Online: *o, luck: rand.New(rand.NewPCG(o.Seed, 0))}
}

// advance does what needs no input.
func (g *Game) advance() {
	o := g.online
	switch {
	case g.place == nowhere:
		g.place = boot
		g.enter(gate)
	case o.partDue > 0 && g.now >= o.partDue:
		o.parts, o.partDue = o.parts+1, 0
		g.logf(info, "patch", "part %d of %d verified", o.parts, patchParts)
	case g.place == altar && !o.revealed && g.now-g.entered >= summonsTime:
		g.reveal()
	}
}

// request is send, for a network that may be down.
func (g *Game) request(name string, serve func() reply) {
	if o := g.online; o.Offline != nil && o.Offline() {
		g.logf(warning, "net", "%s failed: no connection", name)
		if g.place != plaza {
			g.announce("No connection")
			return
		}
		o.again = func() {
			g.enter(plaza)
			g.request(name, serve)
		}
		g.enter(stranded)
		return
	}
	g.send(name, "", serve)
}

func (g *Game) signIn() {
	g.request("Login", func() reply {
		if g.draft == "" {
			return reply{refusal: "no_account", toast: "Enter your account"}
		}
		g.name, g.draft = g.draft, ""
		r := reply{fields: "account=" + g.name, next: daily}
		if g.online.claimed {
			r.next = plaza
		}
		return r
	})
}

func (g *Game) claimDaily() {
	g.request("ClaimDaily", func() reply {
		if g.online.claimed {
			return reply{refusal: "claimed"}
		}
		g.online.claimed = true
		g.earn(dailyGold)
		return reply{fields: fmt.Sprintf("reward=%d", dailyGold), next: plaza}
	})
}

func (g *Game) summon() {
	g.request("Summon", func() reply {
		g.online.prize, g.online.revealed = class(g.online.luck.IntN(int(classes))), false
		return reply{next: altar}
	})
}

func (g *Game) reveal() {
	g.online.revealed = true
	g.logf(info, "gacha", "revealed hero=%s", g.online.prize)
}

func (g *Game) startBattle() {
	g.request("StartBattle", func() reply {
		g.online.foe, g.online.rounds = 2+g.online.luck.IntN(4), 0
		return reply{next: arena}
	})
}

func (g *Game) attack() {
	o := g.online
	o.foe, o.rounds = o.foe-1, o.rounds+1
	g.logf(info, "battle", "round %d", o.rounds)
	if o.foe == 0 {
		g.request("EndBattle", func() reply { return reply{fields: fmt.Sprintf("result=won rounds=%d", o.rounds)} })
	}
}

func (g *Game) showRank() {
	g.request("Ranking", func() reply { return reply{fields: "rank=12", toast: "You rank 12th"} })
}

// openGuild has a bug on purpose, for a suite to mark as known: it never enters the hall.
func (g *Game) openGuild() {
	g.request("Guild", func() reply { return reply{fields: "members=0", toast: "Loading the guild..."} })
}

// refocus renews the session when the game returns from the background.
func (g *Game) refocus(back bool) {
	switch {
	case g.online == nil:
	case back:
		g.request("Resume", func() reply { return reply{fields: "account=" + g.name} })
	default:
		g.logf(info, "app", "paused")
	}
}
