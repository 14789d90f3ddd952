package game

import (
	"image"
	"strconv"
	"strings"
	"time"
)

const (
	forgeHold = 250 * time.Millisecond // well above any tap, well below a bore
	voyage    = 700 * time.Millisecond
)

// berth is the middle of an island on the screen.
func (g *Game) berth(i island) image.Point {
	at := [islands]image.Point{{190, 360}, {490, 250}, {790, 380}, {1090, 260}, {1430, 350}}[i]
	return at.Sub(image.Pt(g.pan, 0))
}

// layMap adds what the world shares with the panels that open over it.
func (g *Game) layMap(s *scene) {
	for i := range islands - 1 {
		const dots = 14
		from, to := g.berth(i), g.berth(i+1)
		for n := range dots {
			at := from.Add(to.Sub(from).Mul(n).Div(dots))
			s.show(square(at.X, at.Y+10, 4), look{style: dotStyle})
		}
	}
	for i := range islands {
		at := g.berth(i)
		s.show(square(at.X, at.Y+g.bob(int(i), 4), 130), look{style: islandStyle, value: int(i)})
	}
	to := g.berth(g.island)
	ship := to.Add(g.berth(g.left).Sub(to).Mul(int(1000 * g.remaining(g.sailed, voyage))).Div(1000))
	s.show(square(ship.X-104, ship.Y-116+g.bob(7, 6), 48), look{style: shipStyle})
	g.layClouds(s, 2)

	s.show(rect(24, 18, 300, 64), look{style: plateStyle})
	s.icon(58, 51, 20, heartIcon)
	s.text(labelStyle, 90, 38, 18, white, g.name)
	s.show(rect(90, 54, 206, 14), look{style: barStyle, tint: red, value: g.health})
	s.show(rect(968, 18, 112, 44), look{style: plateStyle, icon: icon(ore), text: strconv.Itoa(g.count(ore))})
	s.show(rect(1094, 18, 162, 44), look{style: plateStyle, icon: coinIcon, text: thousands(g.gold), tint: amber})
}

func (g *Game) layWorld(s *scene) {
	s.add(widget{
		name: "map",
		box:  rect(0, 0, width, height),
		drag: func(from, to image.Point) { g.pan = min(max(g.pan+from.X-to.X, 0), mapWidth) },
		drop: g.explore,
	})
	g.layMap(s)
	for i := range islands {
		// The signs stay still while their islands bob: they are what one taps.
		at := g.berth(i)
		s.add(widget{
			name: strings.ToLower(i.String()),
			box:  rect(at.X-76, at.Y+92, 152, 40),
			look: look{style: plateStyle, text: i.String()},
			tap:  func() { g.travel(i) },
		})
	}

	s.show(rect(290, 626, 700, 130), look{style: panelStyle})
	s.shortcut("recall", "Home", 365, 640, compassIcon, blue, g.recall)
	s.shortcut("mine", "Mine", 475, 640, pickIcon, green, g.mine)
	forge := widget{name: "forge", box: square(585, 640, 38), look: look{style: roundStyle, icon: anvilIcon, tint: red}, tap: g.forge, hold: forgeHold}
	if g.touch.widget == forge.name {
		forge.look.value = 10 * int(min(10*(g.now-g.touch.since)/forgeHold, 10))
	}
	s.add(forge)
	s.text(captionStyle, 585, 694, 17, white, "Forge")
	s.shortcut("chest", "Chest", 695, 640, chestIcon, violet, g.openChest)
	s.shortcut("bag", "Bag", 805, 640, bagIcon, green, g.openBag)
	s.shortcut("shop", "Shop", 915, 640, shopIcon, blue, g.openShop)
	s.show(rect(24, 664, 150, 36), look{style: plateStyle, text: "R to rest", tint: muted})
}

func (g *Game) layTreasure(s *scene) {
	g.layDialog(s, rect(400, 170, 480, 390), "treasure", look{text: "Treasure", icon: chestIcon, tint: red})
	s.show(square(640, 312, 104), look{style: haloStyle})
	s.icon(640, 312+g.bob(0, 4), 62, icon(gem))
	s.text(centredStyle, 640, 428, 22, white, "A Storm Gem and "+strconv.Itoa(chestGold)+" gold")
	s.button("collect", rect(530, 466, 220, 62), "Collect", amber, g.collect)
}
