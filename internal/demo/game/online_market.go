package game

import (
	"fmt"
	"image"
	"strings"
)

const (
	marketColumns = 6
	marketRows    = 2 // on show at a time
)

func wares() []string {
	return strings.Fields(`Tonic Dewdrop Buckler Sabre Flint Opal
		Brew Nectar Aegis Claymore Mithril Sapphire
		Cordial Ambrosia Bulwark Rapier Cobalt Topaz
		Philtre Moonwater Pavise Zweihander Meteorite Amethyst`)
}

func priceOf(ware int) int { return 20 + 10*ware }

func (g *Game) openMarket() {
	g.request("OpenMarket", func() reply {
		g.online.row = 0
		return reply{fields: fmt.Sprintf("gold=%d", g.gold), next: market}
	})
}

func (g *Game) buy(ware int) {
	g.request("Purchase", func() reply {
		if g.gold < priceOf(ware) {
			return reply{refusal: "not_enough_gold", toast: "Not enough gold"}
		}
		g.gold -= priceOf(ware)
		return reply{fields: fmt.Sprintf("item=%s gold=%d", strings.ToLower(wares()[ware]), g.gold)}
	})
}

// slideMarket moves the list by a row at the end of a drag.
func (g *Game) slideMarket() {
	o := g.online
	rows := max(-1, min(o.dragged/rowDrag, 1))
	o.row, o.dragged = max(0, min(o.row+rows, len(wares())/marketColumns-marketRows)), 0
}

func (g *Game) layMarket(s *scene) {
	box := rect(70, 116, 1140, 574)
	s.add(widget{name: "list", box: box, drop: g.slideMarket, drag: func(from, to image.Point) { g.online.dragged += from.Y - to.Y }})
	g.layPanel(s, box, "market", look{text: "Market", icon: shopIcon, tint: blue})
	first := g.online.row * marketColumns
	for i, title := range wares()[first:][:marketColumns*marketRows] {
		x, y, name := 100+i%marketColumns*182, 166+i/marketColumns*256, strings.ToLower(title)
		s.show(rect(x, y, 170, 244), look{style: wellStyle})
		s.show(rect(x+46, y+12, 78, 78), tileOf(offers()[i%marketColumns]))
		s.price(x+46, y+112, priceOf(first+i))
		s.add(widget{name: name, box: rect(x+10, y+132, 150, 40), look: look{style: plateStyle, text: title}})
		s.button("buy-"+name, rect(x+21, y+180, 128, 52), "Buy", green, func() { g.buy(first + i) })
	}
}
