package game

import "fmt"

const (
	forgeOre  = 3
	chestGold = 75
)

func (g *Game) enterWorld() {
	g.send("EnterWorld", "class="+g.class.String(), func() reply {
		return reply{fields: "island=" + g.island.String(), next: world}
	})
}

func (g *Game) sail(to island) { g.left, g.island, g.sailed = g.island, to, g.now }

func (g *Game) travel(to island) {
	args := "island=" + to.String()
	g.send("Travel", args, func() reply {
		g.sail(to)
		return reply{fields: args, toast: "Setting sail for " + to.String()}
	})
}

func (g *Game) recall() {
	g.send("Recall", "", func() reply {
		g.sail(hearth)
		g.pan = 0
		return reply{fields: "island=" + hearth.String(), toast: "Homeward bound"}
	})
}

func (g *Game) explore() {
	region := "west"
	if g.pan > mapWidth/2 {
		region = "east"
	}
	g.send("Explore", fmt.Sprintf("x=%d", g.pan), func() reply { return reply{fields: "region=" + region} })
}

func (g *Game) mine() {
	g.send("Mine", "island="+g.island.String(), func() reply {
		g.add(ore, 1)
		g.health = max(g.health-5, 1)
		return reply{fields: fmt.Sprintf("ore=%d health=%d", g.count(ore), g.health), toast: "You strike Star Ore"}
	})
}

func (g *Game) forge() {
	g.send("Forge", "", func() reply {
		if g.count(ore) < forgeOre {
			return reply{refusal: "not_enough_ore", toast: "The forge needs more ore"}
		}
		g.add(ore, -forgeOre)
		g.blade++
		return reply{fields: fmt.Sprintf("blade=%d ore=%d", g.blade, g.count(ore)), toast: fmt.Sprintf("Gale Blade +%d", g.blade)}
	})
}

func (g *Game) rest() {
	g.send("Rest", "", func() reply {
		g.health = fullHealth
		return reply{fields: fmt.Sprintf("health=%d", g.health), toast: "You feel rested"}
	})
}

func (g *Game) openChest() {
	g.send("OpenChest", "", func() reply { return reply{fields: "item=" + string(gem), next: treasure} })
}

func (g *Game) collect() {
	g.send("Collect", "", func() reply {
		if g.place != treasure {
			return reply{refusal: "chest_closed"}
		}
		g.add(gem, 1)
		g.earn(chestGold)
		return reply{fields: fmt.Sprintf("item=%s gold=%d", gem, g.gold), next: world}
	})
}
