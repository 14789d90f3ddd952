package game

import (
	"math"

	"midwatch/internal/demo/fault"
)

// layCover adds the popup or the spinner that lies over everything else.
func (g *Game) layCover(s *scene) {
	if g.cover == fault.None {
		return
	}
	s.veiled = len(s.widgets)
	switch g.cover {
	case fault.KnownPopup:
		layNotice(s, "reward", look{text: "Reward", icon: chestIcon, tint: amber}, "Your daily reward is waiting.")
		s.button("later", rect(540, 400, 200, 62), "Later", blue, g.dismiss)
	case fault.StrayPopup:
		layNotice(s, "survey", look{text: "Survey", icon: quillIcon, tint: blue}, "Do you enjoy Skyforge?")
		s.button("yes", rect(540, 400, 200, 62), "Yes!", violet, g.dismiss)
	case fault.StuckPopup:
		layNotice(s, "outage", look{text: "Outage", icon: gearIcon, tint: red}, "Please restart the game.")
	default:
		for i := range 6 {
			sin, cos := math.Sincos(5*g.now.Seconds() + 0.7*float64(i))
			s.show(square(640+int(44*cos), 340+int(44*sin), 4+i), look{style: dotStyle})
		}
		s.text(captionStyle, 640, 430, 22, white, "Reconnecting")
	}
}

func layNotice(s *scene, name string, title look, text string) {
	layBoard(s, rect(410, 240, 460, 260), name, title)
	s.text(centredStyle, 640, 335, 22, white, text)
}
