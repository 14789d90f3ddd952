package game

import "midwatch/internal/demo/game/paint"

func paintHero(p paint.Pen, c class) {
	light, dark := [classes]tint{knight: blue, ranger: green, mage: violet}[c].shades()
	cloth, skin := paint.Fade(light, dark), paint.Fade(0xffe0c2, 0xf5b993)
	p.Fill(paint.Wash(night, 0.25), paint.Oval(0, 46, 24, 4.5))
	p.Fill(paint.Fade(0xe8505e, 0x9c2448), paint.Blob(-12, 0, 12, 0, 22, 22, 27, 42, 27, 42, 0, 38, -27, 42, -27, 42, -22, 22))
	p.Fill(paint.Flat(0x4a2f3c), paint.Box(-11, 30, 9, 17, 3.5), paint.Box(2, 30, 9, 17, 3.5))
	p.Fill(cloth, paint.Poly(-11, 2, 11, 2, 15, 35, -15, 35), paint.Line(-10, 8, -22, 19, 8), paint.Line(10, 8, 22, 19, 8))
	p.Fill(paint.Flat(deepWood), paint.Box(-13.5, 22, 27, 4.5, 0))
	p.Fill(gilt(), paint.Box(-3.5, 21, 7, 6.5, 1.5))

	switch c {
	case knight:
		p.Fill(paint.Fade(red.shades()), paint.Blob(-2, -30, -6, -48, 14, -48, 24, -32, 24, -32, 8, -38))
		p.Fill(steel(), paint.Disc(0, -14, 21))
		paintItem(p.At(-25, 3, 0.44).Turn(-52), sword)
	case ranger:
		p.Fill(cloth, paint.Disc(0, -14, 21), paint.Poly(-15, -28, 8, -44, 17, -25))
		p.Fill(wood(), paint.Arc(4, 16, 29, 3.4, 120, 240))
		p.Fill(paint.Flat(paleSteel), paint.Line(-10.5, -9, -10.5, 41, 0.8))
	default:
		p.Fill(steel(), paint.Disc(0, -12, 19))
		p.Fill(wood(), paint.Line(-26, -14, -23, 45, 3.4))
		p.Glow(paint.Flat(0x9ff3ff), -26, -18, 16)
		p.Fill(paint.Flat(0xe3fdff), paint.Disc(-26, -18, 5))
	}
	p.Fill(skin, paint.Box(-15, -22, 30, 24, 11), paint.Disc(-24, 20, 4.4), paint.Disc(24, 20, 4.4))
	p.Fill(paint.Flat(0x33204a), paint.Oval(-6, -11, 2, 3), paint.Oval(6, -11, 2, 3), paint.Arc(0, -7, 3.4, 1.1, 30, 150))
	p.Fill(paint.Wash(0xff6b7d, 0.4), paint.Oval(-10, -6, 3, 1.8), paint.Oval(10, -6, 3, 1.8))
	if c == knight {
		paintItem(p.At(23, 21, 0.32), shield)
	}
	if c == mage {
		p.Fill(cloth, paint.Oval(0, -23, 25, 5.5), paint.Poly(-15, -24, 6, -56, 15, -24))
		p.Fill(paint.Flat(paleGold), paint.Star(2, -34, 5, 2.2, 5))
	}
}

func paintShip(p paint.Pen) {
	p.Fill(paint.Flat(0xe9dcbc), paint.Line(-24, 0, -18, 28, 1.5), paint.Line(24, 0, 18, 28, 1.5), paint.Line(0, 0, 0, 28, 1.5))
	p.Fill(gilt(), paint.Poly(-30, -16, -54, -36, -48, -16, -54, 4))
	p.Fill(paint.Fade(red.shades()), paint.Oval(0, -16, 45, 26))
	p.Fill(paint.Fade(0xfffbee, 0xe9c9b0), paint.Oval(0, -16, 45, 16))
	p.Fill(paint.Fade(red.shades()), paint.Oval(0, -16, 45, 6))
	p.Fill(wood(), paint.Blob(-28, 24, -28, 24, 34, 22, 34, 22, 20, 44, -24, 44))
	p.Fill(paint.Flat(paleGold), paint.Line(-28, 24, 34, 22, 3), paint.Disc(-12, 33, 2.4), paint.Disc(0, 33, 2.4), paint.Disc(12, 32, 2.4))
}
