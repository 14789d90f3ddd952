package game

import "fmt"

func (g *Game) layOnline(s *scene, p place) {
	if p != gate && p != patching {
		s.show(rect(24, 18, 240, 44), look{style: plateStyle, text: g.name})
		s.show(rect(1076, 18, 180, 44), look{style: plateStyle, text: thousands(g.gold), icon: coinIcon, tint: amber})
	}
	switch p {
	case gate:
		s.show(rect(390, 110, 500, 220), look{style: logoStyle, text: "Skyforge"})
		s.text(captionStyle, 640, 376, 22, white, "Account")
		s.show(rect(460, 400, 360, 60), look{style: fieldStyle, text: g.draft, value: 1})
		s.button("sign-in", rect(520, 486, 240, 68), "Sign in", green, g.signIn)
		s.button("update", rect(1060, 630, 190, 58), "Update", blue, func() { g.enter(patching) })
	case patching:
		g.layPatch(s)
	case plaza:
		s.show(square(640, 330, 150), look{style: heroStyle, value: int(g.class)})
		s.shortcut("market", "Market", 340, 600, shopIcon, blue, g.openMarket)
		s.shortcut("summon", "Summon", 490, 600, chestIcon, violet, g.summon)
		s.shortcut("battle", "Battle", 640, 600, icon(sword), red, g.startBattle)
		s.shortcut("ranking", "Ranking", 790, 600, icon(crown), green, g.showRank)
		s.shortcut("guild", "Guild", 940, 600, anvilIcon, amber, g.openGuild)
	case daily:
		g.layDialog(s, rect(390, 200, 500, 330), "daily", look{text: "Daily gift", icon: chestIcon, tint: amber})
		s.icon(640, 310, 50, chestIcon)
		s.price(600, 392, dailyGold)
		s.button("claim", rect(538, 434, 204, 62), "Claim", green, g.claimDaily)
	case market:
		g.layMarket(s)
	case altar:
		g.layAltar(s)
	case arena:
		g.layArena(s)
	case stranded:
		g.layDialog(s, rect(390, 220, 500, 280), "offline", look{text: "Offline", icon: compassIcon, tint: red})
		s.text(centredStyle, 640, 330, 24, white, "The server cannot be reached.")
		s.button("retry", rect(538, 400, 204, 62), "Retry", green, g.online.again)
	default:
	}
}

func (g *Game) layPatch(s *scene) {
	o := g.online
	g.layPanel(s, rect(340, 210, 600, 300), "patch", look{text: "Patch", icon: gearIcon, tint: blue})
	done := 100 * o.parts
	if o.partDue > 0 {
		done += 100 - int(100*(o.partDue-g.now)/partTime)
	}
	s.text(centredStyle, 640, 296, 22, white, fmt.Sprintf("%d of %d parts", o.parts, patchParts))
	s.show(rect(390, 330, 500, 26), look{style: barStyle, tint: green, value: done / patchParts})
	switch {
	case o.parts == patchParts:
		s.button("finish", rect(528, 410, 224, 62), "Finish", amber, g.back)
	case o.partDue == 0:
		s.button("download", rect(528, 410, 224, 62), "Download", green, func() { o.partDue = g.now + partTime })
	}
}

func (g *Game) layAltar(s *scene) {
	if g.online.revealed {
		g.layPanel(s, rect(390, 150, 500, 470), "hero", look{text: "New hero", icon: heartIcon, tint: violet})
		s.show(square(640, 370, 130), look{style: heroStyle, value: int(g.online.prize)})
		s.text(centredStyle, 640, 566, 30, amber, g.online.prize.String())
		return
	}
	y := 200 + int(240*g.remaining(g.entered, summonsTime))
	s.show(square(640, y, 170), look{style: haloStyle})
	s.icon(640, y, 80, chestIcon)
	if g.now-g.entered >= skipAfter {
		s.button("skip", rect(1090, 630, 160, 58), "Skip", blue, g.reveal)
	}
}

func (g *Game) layArena(s *scene) {
	o := g.online
	if o.foe == 0 {
		g.layPanel(s, rect(390, 220, 500, 280), "victory", look{text: "Victory", icon: icon(crown), tint: green})
		s.text(centredStyle, 640, 366, 28, white, fmt.Sprintf("Won in %d rounds", o.rounds))
		return
	}
	s.show(square(380, 360, 130), look{style: heroStyle, value: int(g.class)})
	s.show(square(900, 360, 130), look{style: heroStyle, value: int(mage)})
	s.show(rect(780, 170, 240, 22), look{style: barStyle, tint: red, value: 100 * o.foe / (o.foe + o.rounds)})
	s.button("attack", rect(530, 600, 220, 68), "Attack", red, g.attack)
}
