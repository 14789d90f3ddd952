package game

import (
	"strconv"
	"time"
)

const bagSlide = 120 * time.Millisecond

func (g *Game) layBag(s *scene) {
	g.layMap(s)
	x := 776 + int(520*g.remaining(g.entered, bagSlide))
	g.layPanel(s, rect(x, 112, 476, 584), "bag", look{text: "Bag", icon: bagIcon, tint: green})
	const columns, rows = 4, 2
	for i := range columns * rows {
		slot := rect(x+30+i%columns*106, 170+i/columns*130, 98, 122)
		well := look{style: wellStyle}
		if i >= len(g.items) {
			s.show(slot, well)
			continue
		}
		it, note := g.items[i].item, "×"+strconv.Itoa(g.items[i].count)
		if it == g.chosen {
			well.tint = amber
		}
		if it == g.worn {
			note = "Worn"
		}
		s.show(slot, well)
		s.add(widget{name: string(it), box: rect(slot.Min.X+10, slot.Min.Y+10, 78, 78), look: tileOf(it), tap: func() { g.chosen = it }})
		s.text(centredStyle, slot.Min.X+49, slot.Min.Y+103, 17, white, note)
	}

	s.show(rect(x+30, 440, 416, 146), look{style: wellStyle})
	d, owned := g.chosen.describe(), g.count(g.chosen) > 0
	if owned {
		s.icon(x+96, 513, 44, icon(g.chosen))
		s.text(labelStyle, x+164, 476, 24, white, d.title)
		s.text(labelStyle, x+164, 510, 18, muted, d.blurb)
		s.price(x+164, 550, d.price/2)
	} else {
		s.text(centredStyle, x+238, 513, 20, muted, "Choose an item")
	}
	if owned && d.wearable {
		s.button("equip", rect(x+30, 608, 132, 58), "Equip", green, g.equip)
	} else {
		s.button("use", rect(x+30, 608, 132, 58), "Use", green, when(owned && d.heals > 0, g.drink))
	}
	s.button("sell", rect(x+172, 608, 132, 58), "Sell", amber, when(owned, g.sell))
	s.button("sort", rect(x+314, 608, 132, 58), "Sort", blue, g.sortBag)
}

func (g *Game) layShop(s *scene) {
	g.layMap(s)
	g.layPanel(s, rect(250, 126, 780, 530), "shop", look{text: "Shop", icon: shopIcon, tint: blue})
	for row, it := range offers()[g.shelf:][:shelfRows] {
		y, d := 184+row*112, it.describe()
		s.show(rect(282, y, 694, 102), look{style: wellStyle})
		s.add(widget{name: string(it), box: rect(294, y+12, 78, 78), look: tileOf(it)})
		s.text(labelStyle, 394, y+36, 24, white, d.title)
		s.text(labelStyle, 394, y+68, 18, muted, d.blurb)
		s.price(676, y+51, d.price)
		s.button("buy-"+string(it), rect(830, y+22, 128, 58), "Buy", green, func() { g.order(it) })
	}
	const track = 438
	s.show(rect(990, 184, 12, track), look{style: barStyle})
	s.show(rect(990, 184+track*g.shelf/len(offers()), 12, track*shelfRows/len(offers())), look{style: barStyle, tint: amber, value: 100})
}

func (g *Game) layCheckout(s *scene) {
	g.layDialog(s, rect(390, 220, 500, 310), "checkout", look{text: "Checkout", icon: coinIcon, tint: violet})
	d := g.ordered.describe()
	s.show(rect(426, 280, 428, 126), look{style: wellStyle})
	s.icon(496, 343, 44, icon(g.ordered))
	s.text(labelStyle, 566, 322, 26, white, d.title)
	s.price(566, 366, d.price)
	s.button("cancel", rect(426, 434, 204, 62), "Cancel", red, g.cancelOrder)
	s.button("confirm", rect(650, 434, 204, 62), "Confirm", green, g.purchase)
}

// tileOf colours an item's tile by its worth.
func tileOf(it item) look {
	l := look{style: tileStyle, icon: icon(it), tint: green}
	switch price := it.describe().price; {
	case price > 1000:
		l.tint = red
	case price > 500:
		l.tint = violet
	case price > 100:
		l.tint = blue
	}
	return l
}
