package game

import (
	"image"
	"strconv"
	"time"
)

func (g *Game) layTitle(s *scene) {
	s.show(square(950, 400+g.bob(0, 6), 270), look{style: islandStyle, value: int(hearth)})
	s.show(square(862, 340+g.bob(0, 6), 84), look{style: heroStyle, value: int(g.class)})
	s.show(square(1170, 150+g.bob(2, 9), 52), look{style: shipStyle})
	g.layClouds(s, 2)
	s.show(rect(60, 90, 600, 200), look{style: logoStyle, text: "SKYFORGE"})
	s.text(captionStyle, 360, 298, 22, white, "Sail the isles. Forge your legend.")
}

func (g *Game) layLobby(s *scene) {
	g.layTitle(s)
	s.button("play", rect(220, 356, 280, 84), "PLAY", amber, g.enterWorld)
	s.shortcut("mail", "Mail", 250, 514, mailIcon, blue, g.openMail)
	s.shortcut("rename", "Name", 360, 514, quillIcon, green, g.openNaming)
	s.shortcut("settings", "Settings", 470, 514, gearIcon, violet, func() { g.enter(settings) })

	s.show(rect(790, 636, 320, 48), look{style: plateStyle, text: g.name + " the " + g.class.String()})
	s.round("previous-hero", 752, 660, 28, leftIcon, blue, func() { g.selectHero(-1) })
	s.round("next-hero", 1148, 660, 28, rightIcon, blue, func() { g.selectHero(1) })
}

func (g *Game) layMail(s *scene) {
	g.layDialog(s, rect(360, 170, 560, 390), "mail", look{text: "Mail", icon: mailIcon, tint: blue})
	s.show(rect(396, 228, 488, 212), look{style: wellStyle})
	s.text(labelStyle, 424, 264, 24, amber, "From the Skyfarers' Guild")
	s.text(labelStyle, 424, 308, 19, muted, "The winds are fair and the forge is hot.")
	s.text(labelStyle, 424, 336, 19, muted, "Take this for the voyage, and fly well.")
	s.show(square(456, 394, 32), look{style: tileStyle, icon: coinIcon, tint: violet})
	s.text(labelStyle, 504, 394, 22, white, strconv.Itoa(giftGold)+" gold")
	s.button("claim", rect(540, 466, 200, 62), "Claim", green, when(g.gift, g.claimMail))
}

func (g *Game) layNaming(s *scene) {
	g.layDialog(s, rect(380, 210, 520, 300), "name", look{text: "Name", icon: quillIcon, tint: green})
	s.text(centredStyle, 640, 282, 20, muted, "What shall the bards call you?")
	caret := 1 - int((g.now-g.entered)/(time.Second/2)%2)
	s.show(rect(424, 316, 432, 64), look{style: fieldStyle, text: g.draft, value: caret})
	s.button("save", rect(540, 412, 200, 62), "Save", green, when(g.newName() != "", g.rename))
}

func (g *Game) laySettings(s *scene) {
	g.layDialog(s, rect(360, 190, 560, 340), "settings", look{text: "Settings", icon: gearIcon, tint: violet})
	for i, text := range []string{"Music", "Sound effects", "Volume"} {
		s.show(rect(396, 250+84*i, 488, 72), look{style: wellStyle})
		s.text(labelStyle, 424, 286+84*i, 22, white, text)
	}
	g.layToggle(s, "music", 264, &g.music)
	g.layToggle(s, "sound", 348, &g.sound)

	track := rect(560, 446, 280, 16)
	s.show(track, look{style: barStyle, tint: amber, value: g.volume})
	s.add(widget{
		name: "volume",
		box:  square(track.Min.X+track.Dx()*g.volume/100, 454, 24),
		look: look{style: roundStyle, icon: noteIcon, tint: violet},
		drag: func(_, to image.Point) { g.volume = min(max((to.X-track.Min.X)*100/track.Dx(), 0), 100) },
		drop: g.saveVolume,
	})
}

func (g *Game) layToggle(s *scene, name string, y int, setting *bool) {
	l := look{style: toggleStyle}
	if *setting {
		l.value = 100
	}
	s.add(widget{name: name + "-" + onOff(*setting), box: rect(760, y, 104, 44), look: l, tap: func() { g.toggle(setting) }})
}
