package game

import "midwatch/internal/demo/game/paint"

// paintIcon paints within fifty units of the pen's origin.
func paintIcon(p paint.Pen, i icon) {
	switch i {
	case anvilIcon:
		p.Fill(steel(), paint.Poly(-50, -16, 44, -16, 44, 2, 20, 8, 14, 22, 32, 34, 32, 42, -26, 42, -26, 34, -8, 22, -14, 8, -34, 2))
		p.Fill(paint.Flat(paleGold), paint.Star(4, -34, 17, 5, 4), paint.Star(-22, -30, 9, 3, 4), paint.Star(28, -30, 8, 3, 4))
	case bagIcon:
		p.Fill(paint.Flat(paleWood), paint.Arc(0, -28, 15, 7, 180, 360))
		p.Fill(paint.Fade(0xe0a45e, 0x9a5a2e), paint.Box(-38, -28, 76, 72, 18))
		p.Fill(paint.Fade(0x9a5a2e, 0x6b3a20), paint.Box(-40, -30, 80, 38, 15))
		p.Fill(gilt(), paint.Box(-9, -4, 18, 24, 5))
	case chestIcon:
		p.Fill(wood(), paint.Box(-44, -34, 88, 50, 20), paint.Box(-44, -4, 88, 40, 5))
		p.Fill(gilt(), paint.Box(-32, -34, 10, 70, 2), paint.Box(22, -34, 10, 70, 2), paint.Box(-45, -6, 90, 8, 2), paint.Box(-10, -12, 20, 26, 5))
		p.Fill(paint.Flat(night), paint.Line(0, -2, 0, 5, 6))
	case closeIcon:
		p.Fill(paint.Flat(snow), paint.Line(-24, -24, 24, 24, 17), paint.Line(24, -24, -24, 24, 17))
	case coinIcon:
		p.Fill(gilt(), paint.Disc(0, 0, 46))
		p.Fill(paint.Fade(deepGold, 0xffc94d), paint.Disc(0, 0, 35))
		p.Fill(paint.Flat(0xfff6cf), paint.Star(0, 1, 26, 11, 5))
	case compassIcon:
		p.Fill(gilt(), paint.Disc(0, 0, 46))
		p.Fill(paint.Flat(0xfff8e4), paint.Disc(0, 0, 37))
		p.Turn(40).Fill(paint.Flat(0xe03a4e), paint.Poly(0, -34, 11, 0, -11, 0))
		p.Turn(220).Fill(paint.Flat(0x35407a), paint.Poly(0, -34, 11, 0, -11, 0))
	case gearIcon:
		for n := range 8 {
			p.Turn(45*float64(n)).Fill(paint.Flat(0xcbd6ee), paint.Box(-9, -47, 18, 20, 4))
		}
		p.Fill(steel(), paint.Arc(0, 0, 25, 22, 0, 360))
	case heartIcon:
		p.Fill(paint.Fade(red.shades()), paint.Disc(-21, -16, 25), paint.Disc(21, -16, 25), paint.Poly(-40, 0, 0, -16, 40, 0, 0, 44))
		p.Fill(paint.Wash(snow, 0.6), paint.Disc(-26, -22, 7))
	case leftIcon:
		paintIcon(p.Turn(180), rightIcon)
	case rightIcon:
		p.Fill(paint.Flat(snow), paint.Line(-10, -30, 20, 0, 18), paint.Line(-10, 30, 20, 0, 18))
	case mailIcon:
		p.Fill(paint.Fade(0xe2cfa4, 0xf3e5c3), paint.Box(-45, -31, 90, 64, 7))
		p.Fill(paint.Flat(0xfffbee), paint.Poly(-43, -31, 43, -31, 0, 10))
		p.Fill(paint.Fade(red.shades()), paint.Disc(0, 7, 12))
	case noteIcon:
		p.Fill(paint.Flat(snow), paint.Oval(-22, 26, 15, 12), paint.Oval(20, 18, 15, 12), paint.Poly(-15, 26, -15, -32, 35, -42, 35, 18, 27, 18, 27, -22, -7, -15, -7, 26))
	case pickIcon:
		p = p.Turn(38)
		p.Fill(wood(), paint.Line(0, -36, 0, 48, 12))
		p.Fill(steel(), paint.Blob(-52, -8, -52, -8, -30, -44, 30, -44, 52, -8, 52, -8, 22, -25, -22, -25))
	case quillIcon:
		p = p.Turn(38)
		p.Fill(steel(), paint.Blob(0, -56, 0, -56, 26, -24, 18, 16, 0, 30, 0, 30, -18, 16, -26, -24))
		p.Fill(paint.Flat(deepGold), paint.Poly(0, -36, 4, 36, 0, 56, -4, 36))
	case shopIcon:
		p.Fill(wood(), paint.Box(-36, -10, 8, 48, 2), paint.Box(28, -10, 8, 48, 2), paint.Box(-40, 18, 80, 22, 4))
		for n := range 5 {
			x, stripe := 18*float64(n-2), [2]paint.Color{0xf0505e, 0xfff8e4}[n%2]
			p.Fill(paint.Flat(stripe), paint.Poly(x*0.75-7, -40, x*0.75+7, -40, x+9, -10, x-9, -10), paint.Disc(x, -10, 9))
		}
	default:
		paintItem(p, item(i))
	}
}

func paintItem(p paint.Pen, it item) {
	glass := paint.Fade(0xf2fbff, 0xb5d4ee)
	switch it {
	case potion:
		p.Fill(glass, paint.Disc(0, 14, 34), paint.Box(-11, -36, 22, 26, 3))
		p.Fill(paint.Fade(0xff6b7d, 0xc01845), paint.Disc(0, 14, 29))
		p.Fill(wood(), paint.Box(-14, -47, 28, 15, 5))
		p.Fill(paint.Wash(snow, 0.7), paint.Arc(0, 14, 20, 5, 190, 255))
	case elixir:
		p.Fill(glass, paint.Blob(-10, -36, -10, -36, 10, -36, 10, -36, 10, -10, 46, 46, 0, 47, -46, 46, -10, -10))
		p.Fill(paint.Fade(0x66f0ff, 0x1f7fe0), paint.Blob(-13, 2, -13, 2, 13, 2, 13, 2, 38, 41, 0, 42, -38, 41))
		p.Fill(gilt(), paint.Box(-14, -47, 28, 14, 5))
		p.Fill(paint.Wash(snow, 0.8), paint.Disc(-7, 28, 4), paint.Disc(6, 16, 3))
	case sword:
		p = p.Turn(45)
		p.Fill(paint.Flat(paleSteel), paint.Poly(0, -64, 11, -48, 10, 24, -10, 24, -11, -48))
		p.Fill(paint.Flat(0xa9bbdd), paint.Poly(0, -64, 11, -48, 10, 24, 0, 24))
		p.Fill(wood(), paint.Line(0, 26, 0, 50, 10))
		p.Fill(gilt(), paint.Line(-22, 25, 22, 25, 10), paint.Disc(0, 53, 8))
	case shield:
		outline := paint.Blob(0, -48, 0, -48, 20, -36, 41, -36, 41, -36, 42, 22, 0, 50, 0, 50, -42, 22, -41, -36, -41, -36, -20, -36)
		p.Fill(gilt(), outline)
		p.At(0, 0, 0.82).Fill(paint.Fade(blue.shades()), outline)
		p.Fill(paint.Flat(paleGold), paint.Star(0, -2, 24, 11, 8))
	case ore:
		p.Fill(paint.Fade(0xa9b0cf, 0x596083), paint.Poly(-46, 16, -30, -24, 4, -40, 36, -20, 47, 18, 22, 38, -24, 38))
		p.Fill(paint.Wash(snow, 0.3), paint.Poly(-30, -24, 4, -40, 36, -20, 6, -4))
		p.Fill(paint.Flat(0xffd666), paint.Star(-16, 10, 15, 5, 4), paint.Star(22, 12, 11, 4, 4), paint.Star(4, -22, 8, 3, 4))
	case gem:
		p.Fill(paint.Fade(0xe9a8ff, 0x8a35dd), paint.Poly(-26, -36, 26, -36, 47, -10, 0, 44, -47, -10))
		p.Fill(paint.Wash(snow, 0.45), paint.Poly(-26, -36, -18, -10, -47, -10), paint.Poly(0, -36, 18, -10, -18, -10), paint.Poly(26, -36, 47, -10, 18, -10))
		p.Fill(paint.Wash(snow, 0.22), paint.Poly(-18, -10, 18, -10, 0, 44))
	case crown:
		p.Fill(gilt(), paint.Poly(-44, -22, -21, 2, 0, -34, 21, 2, 44, -22, 36, 34, -36, 34), paint.Disc(-43, -24, 7), paint.Disc(0, -36, 7), paint.Disc(43, -24, 7))
		p.Fill(paint.Fade(blue.shades()), paint.Disc(0, 16, 9), paint.Disc(-22, 20, 5), paint.Disc(22, 20, 5))
	}
}
