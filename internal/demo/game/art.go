package game

import "midwatch/internal/demo/game/paint"

const (
	night     paint.Color = 0x150f30
	snow      paint.Color = 0xffffff
	paleGold  paint.Color = 0xffeaa6
	deepGold  paint.Color = 0xd98e2b
	paleSteel paint.Color = 0xf2f7ff
	deepSteel paint.Color = 0x93a5c9
	paleWood  paint.Color = 0xc98a4b
	deepWood  paint.Color = 0x7d4726
)

func gilt() paint.Ink  { return paint.Fade(paleGold, deepGold) }
func steel() paint.Ink { return paint.Fade(paleSteel, deepSteel) }
func wood() paint.Ink  { return paint.Fade(paleWood, deepWood) }

// shades returns a tint's light and dark colour.
func (t tint) shades() (light, dark paint.Color) {
	pair := [...][2]paint.Color{
		white:  {snow, 0xe6e4f7},
		muted:  {0xbdb8e3, 0x5b5880},
		amber:  {0xffd666, 0xf08a1d},
		green:  {0x6fdc7c, 0x1f9a58},
		blue:   {0x62bfff, 0x2a66d6},
		red:    {0xff7f72, 0xcc2f4e},
		violet: {0xb98cff, 0x6a3fd0},
	}[t]
	return pair[0], pair[1]
}

// paintLook paints a widget with the top left of its box at the pen's origin.
func paintLook(p paint.Pen, l look) {
	w, h := float64(l.size.X), float64(l.size.Y)
	// Figures are drawn around their middle, a hundred units across.
	figure := p.At(w/2, h/2, w/100)
	switch l.style {
	case unseen:
	case panelStyle:
		paintPanel(p, w, h)
	case ribbonStyle:
		paintRibbon(p, w, h, l)
	case wellStyle:
		paintWell(p, w, h, l)
	case buttonStyle:
		paintButton(p, w, h, l)
	case roundStyle:
		paintRound(figure, l)
	case tileStyle:
		paintTile(figure, l)
	case haloStyle:
		paintHalo(figure)
	case plateStyle:
		paintPlate(p, w, h, l)
	case toggleStyle:
		paintToggle(p, w, h, l)
	case barStyle:
		paintBar(p, w, h, l)
	case fieldStyle:
		paintField(p, w, h, l)
	case iconStyle:
		paintIcon(figure, l.icon)
	case labelStyle, centredStyle, captionStyle:
		paintText(p, w, h, l)
	case logoStyle:
		paintLogo(p.At(w/2, h/2, 1), l.text)
	case cloudStyle:
		paintCloud(figure, l.value)
	case islandStyle:
		paintIsland(figure, island(l.value))
	case farIslandStyle:
		paintFarIsland(figure)
	case heroStyle:
		paintHero(figure, class(l.value))
	case shipStyle:
		paintShip(figure)
	case dotStyle:
		figure.Fill(paint.Wash(paleGold, 0.8), paint.Disc(0, 0, 42))
	}
}
