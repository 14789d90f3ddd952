package game

import (
	"fmt"
	"strings"

	"midwatch/internal/demo/fault"
)

// A place is a screen or a dialog, named as in the log.
type place string

const (
	nowhere  place = ""
	boot     place = "Boot"
	lobby    place = "Lobby"
	mail     place = "Mail"
	naming   place = "Naming"
	settings place = "Settings"
	world    place = "World"
	treasure place = "Treasure"
	bag      place = "Bag"
	shop     place = "Shop"
	checkout place = "Checkout"
)

// parent is where Back leads.
func (p place) parent() place {
	switch p {
	case mail, naming, settings, world:
		return lobby
	case treasure, bag, shop:
		return world
	case checkout:
		return shop
	case patching, plaza:
		return gate
	case daily, market, altar, arena, stranded:
		return plaza
	default:
		return nowhere
	}
}

func (g *Game) enter(p place) {
	g.logf(debug, "assets", "atlas ui/%s ready", strings.ToLower(string(p)))
	g.attest(fault.Entered, string(p), "game", fmt.Sprintf("state %s -> %s", g.place, p))
	g.place, g.entered = p, g.now
	g.touch = touch{} // a press does not carry over to whatever now lies under it
}

func (g *Game) back() {
	if p := g.place.parent(); p != nowhere {
		g.enter(p)
	}
}
