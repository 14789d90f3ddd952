package game

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"midwatch/internal/demo/fault"
)

const giftGold = 100

func (g *Game) start() {
	g.place = boot
	g.logf(info, "engine", "Skyforge 1.0 starting at %dx%d", g.view.size.X, g.view.size.Y)
	for _, bundle := range []string{"fonts", "sky", "islands", "heroes"} {
		g.logf(debug, "assets", "bundle %s loaded", bundle)
	}
	if g.trouble.Strike(fault.AtLoad) == fault.Warning {
		g.logf(warning, "render", "texture sky/cloud_2 has no mipmaps; falling back to level 0")
	}
	g.send("Login", "account=guest", func() reply {
		return reply{fields: fmt.Sprintf("name=%q gold=%d", g.name, g.gold), next: lobby}
	})
}

func (g *Game) selectHero(step class) {
	c := (g.class + step + classes) % classes
	g.send("SelectHero", "class="+c.String(), func() reply {
		g.class = c
		return reply{fields: "class=" + c.String()}
	})
}

func (g *Game) openMail() {
	g.send("ListMail", "", func() reply {
		g.gift = true // the guild never tires of writing
		return reply{fields: "unread=1", next: mail}
	})
}

func (g *Game) claimMail() {
	g.send("ClaimMail", "", func() reply {
		if !g.gift {
			return reply{refusal: "already_claimed"}
		}
		g.gift = false
		g.earn(giftGold)
		return reply{fields: fmt.Sprintf("gift=%d gold=%d", giftGold, g.gold), toast: "The guild's gift is yours"}
	})
}

func (g *Game) openNaming() {
	g.draft = ""
	g.enter(naming)
}

func (g *Game) write(text string) {
	for _, r := range text {
		if unicode.IsPrint(r) && utf8.RuneCountInString(g.draft) < longestName {
			g.draft += string(r)
		}
	}
}

func (g *Game) erase() {
	_, n := utf8.DecodeLastRuneInString(g.draft)
	g.draft = g.draft[:len(g.draft)-n]
}

func (g *Game) newName() string { return strings.TrimSpace(g.draft) }

func (g *Game) rename() {
	name := g.newName()
	if name == "" {
		return
	}
	args := fmt.Sprintf("name=%q", name)
	g.send("Rename", args, func() reply {
		g.name = name
		return reply{fields: args, toast: "Well met, " + name, next: lobby}
	})
}

func (g *Game) toggle(setting *bool) {
	*setting = !*setting
	args := fmt.Sprintf("music=%s sound=%s", onOff(g.music), onOff(g.sound))
	g.send("SaveSettings", args, func() reply { return reply{fields: args} })
}

func (g *Game) saveVolume() {
	args := fmt.Sprintf("volume=%d", g.volume)
	g.send("SetVolume", args, func() reply { return reply{fields: args} })
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
