package game

import (
	"cmp"
	"fmt"
	"slices"
)

func (g *Game) openBag() {
	g.send("ListItems", "", func() reply {
		g.chosen = ""
		return reply{fields: fmt.Sprintf("stacks=%d", len(g.items)), next: bag}
	})
}

// withChosen makes a call about the item chosen in the bag, which may be gone
// by the time that the server hears of it.
func (g *Game) withChosen(name string, serve func(item, description) reply) {
	it := g.chosen
	g.send(name, "item="+string(it), func() reply {
		if g.count(it) == 0 {
			return reply{refusal: "not_owned"}
		}
		return serve(it, it.describe())
	})
}

func (g *Game) drink() {
	g.withChosen("UseItem", func(it item, d description) reply {
		g.add(it, -1)
		g.health = min(g.health+d.heals, fullHealth)
		return reply{fields: fmt.Sprintf("item=%s health=%d", it, g.health), toast: "Your wounds close"}
	})
}

func (g *Game) equip() {
	g.withChosen("Equip", func(it item, d description) reply {
		g.worn = it
		return reply{fields: "item=" + string(it), toast: d.title + " equipped"}
	})
}

func (g *Game) sell() {
	g.withChosen("Sell", func(it item, d description) reply {
		g.add(it, -1)
		g.earn(d.price / 2)
		return reply{fields: fmt.Sprintf("item=%s gold=%d", it, g.gold), toast: d.title + " sold"}
	})
}

func (g *Game) sortBag() {
	g.send("SortBag", "by=price", func() reply {
		slices.SortFunc(g.items, func(a, b stack) int { return cmp.Compare(b.item.describe().price, a.item.describe().price) })
		return reply{fields: "by=price"}
	})
}

func (g *Game) openShop() {
	g.send("ListOffers", "", func() reply {
		g.shelf = 0
		return reply{fields: fmt.Sprintf("offers=%d", len(offers())), next: shop}
	})
}

// browse scrolls the shop, which asks for more on coming to the end of its list.
func (g *Game) browse(rows int) {
	was, end := g.shelf, len(offers())-shelfRows
	g.shelf = min(max(g.shelf+rows, 0), end)
	if g.shelf == end && was != end {
		g.send("MoreOffers", fmt.Sprintf("after=%d", len(offers())), func() reply { return reply{fields: "offers=0"} })
	}
}

func (g *Game) order(it item) {
	g.send("Order", "item="+string(it), func() reply {
		price := it.describe().price
		fields := fmt.Sprintf("item=%s price=%d", it, price)
		if price > g.gold {
			return reply{refusal: "not_enough_gold", fields: fields, toast: "Not enough gold"}
		}
		g.ordered = it
		return reply{fields: fields, next: checkout}
	})
}

func (g *Game) purchase() {
	it := g.ordered
	g.send("Purchase", "item="+string(it), func() reply {
		d := it.describe()
		if g.place != checkout || d.price > g.gold {
			return reply{refusal: "order_closed"}
		}
		g.gold -= d.price
		g.add(it, 1)
		return reply{fields: fmt.Sprintf("item=%s gold=%d", it, g.gold), toast: d.title + " bought", next: shop}
	})
}

func (g *Game) cancelOrder() {
	args := "item=" + string(g.ordered)
	g.send("CancelOrder", args, func() reply { return reply{fields: args, next: shop} })
}
