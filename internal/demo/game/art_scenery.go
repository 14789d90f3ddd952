package game

import (
	"math/rand/v2"

	"midwatch/internal/demo/game/paint"
)

func paintSky(p paint.Pen, w, h float64) {
	stops := []paint.Color{0x1c1a5a, 0x3f3a98, 0x8a5cb8, 0xf08fa4, 0xffd2a0}
	band := h / float64(len(stops)-1)
	for i, top := range stops[:len(stops)-1] {
		// The bands overlap, so that no seam falls inside a pixel.
		p.Fill(paint.Fade(top, stops[i+1]), paint.Box(-2, band*float64(i)-2, w+4, band+4, 0))
	}
	scatter := rand.New(rand.NewPCG(3, 4))
	for range 90 {
		x, y, r := scatter.Float64()*w, scatter.Float64(), 1.5+3*scatter.Float64()
		p.Fill(paint.Wash(snow, 0.85*(1-y)), paint.Star(x, y*h*0.5, r, r/3, 4))
	}
	p.Glow(paint.Wash(0xffe2a8, 0.9), w*0.5, h*0.76, 400)
	p.Fill(paint.Fade(0xfffbe6, 0xffdf9e), paint.Disc(w*0.5, h*0.76, 62))
	p.Fill(paint.Fade(0xeeb0bb, 0xe79cb4), paint.Box(-2, h*0.9, w+4, h*0.1+2, 0)) // haze, for gaps between the clouds
}

func paintCloud(p paint.Pen, depth int) {
	shades := [...][2]paint.Color{{0x9a80d0, 0x7a63bd}, {0xffd9cf, 0xe79cb4}, {0xfff5ec, 0xe9aec6}}[depth]
	puffs := []paint.Shape{
		paint.Box(-50, 4, 100, 16, 8), paint.Disc(-33, 5, 11), paint.Disc(-16, -2, 14),
		paint.Disc(4, -3, 17), paint.Disc(23, 3, 13), paint.Disc(37, 8, 9),
	}
	p.Fill(paint.Fade(shades[0].Mix(snow, 0.3), shades[1]), puffs...)
	p.At(0, 1.6, 0.96).Fill(paint.Fade(shades[0].Mix(shades[1], 0.15), shades[1]), puffs...)
}

func crag() paint.Shape {
	return paint.Poly(-44, 1, 44, 1, 40, 12, 32, 17, 27, 29, 19, 25, 11, 38, 2, 47, -7, 35, -15, 31, -21, 35, -28, 20, -39, 13)
}

func paintFarIsland(p paint.Pen) {
	p.Fill(paint.Wash(0x5a459f, 0.55), crag(), paint.Oval(0, 0, 46, 7),
		paint.Oval(-14, -4, 22, 12), paint.Box(10, -30, 12, 30, 0), paint.Poly(7, -29, 16, -46, 25, -29))
}

func paintIsland(p paint.Pen, i island) {
	turf := [islands][2]paint.Color{
		hearth:    {0xa5e572, 0x4caf5a},
		emberpeak: {0xd98a5b, 0x9c4a3f},
		frostholm: {snow, 0xb5d9f7},
		mossgrove: {0x7fdc8c, 0x2b9668},
		starfall:  {0xd0a8ff, 0x8a5fdb},
	}[i]
	rock := paint.Fade(0x94687a, 0x3b2a63)
	p.Fill(rock, crag())
	p.Fill(rock, paint.Poly(33, 30, 39, 29, 40, 33, 36, 39))
	p.Fill(rock, paint.Poly(-37, 25, -32, 26, -32, 30, -35, 33))
	p.Fill(paint.Wash(night, 0.22), paint.Poly(8, 4, 44, 1, 40, 12, 32, 17, 27, 29, 19, 25, 11, 38, 2, 47, 9, 24), paint.Poly(-22, 5, -12, 5, -15, 31, -21, 35))
	p.Fill(paint.Wash(snow, 0.1), paint.Poly(-10, 5, 4, 5, 1, 22, -6, 33), paint.Poly(-42, 4, -30, 5, -28, 20, -38, 12))
	p.Fill(paint.Flat(turf[1].Mix(night, 0.25)), paint.Oval(0, 2, 46, 9),
		paint.Oval(-33, 7, 7, 4), paint.Oval(-18, 10, 9, 4), paint.Oval(2, 11, 8, 4), paint.Oval(19, 10, 8, 3.5), paint.Oval(34, 7, 6, 4))
	p.Fill(paint.Fade(turf[0], turf[1]), paint.Oval(0, 0, 46, 8.5))

	switch i {
	case hearth:
		paintPine(p.At(-36, -1, 0.75), 0x3fae6a)
		paintCastle(p.At(13, 0, 1))
		paintPine(p.At(37, 2, 0.65), 0x3fae6a)
	case emberpeak:
		p.Glow(paint.Wash(0xff8a3c, 0.9), 0, -33, 22)
		p.Fill(paint.Fade(0x4a3355, 0x7a4652), paint.Blob(-33, 2, -33, 2, -16, -12, -8, -33, -8, -33, 8, -33, 8, -33, 16, -12, 33, 2, 33, 2, 0, 7))
		p.Fill(paint.Fade(0xffe066, 0xf5482b), paint.Oval(0, -33, 8.4, 2.4), paint.Line(-6, -32, -8, -23, 3.4), paint.Line(0, -32, 0, -12, 4), paint.Line(5.5, -32, 7.5, -20, 3.4))
		p.Fill(paint.Wash(0xd9c4e6, 0.7), paint.Disc(2, -40, 3.5), paint.Disc(7, -45, 5), paint.Disc(14, -48, 3.6))
	case frostholm:
		for _, peak := range [][3]float64{{-20, 1, 0.7}, {22, 1, 0.62}, {1, 4, 1}} {
			q := p.At(peak[0], peak[1], peak[2])
			q.Fill(paint.Fade(0x8fc4f5, 0x5b8fdc), paint.Poly(-22, 0, 0, -46, 22, 0))
			q.Fill(paint.Flat(snow), paint.Poly(0, -46, 10, -25, 4, -29, 0, -22, -5, -29, -10, -25))
			q.Fill(paint.Wash(0x2d3f9c, 0.25), paint.Poly(0, -46, 22, 0, 5, 0))
		}
	case mossgrove:
		paintPine(p.At(-30, 0, 0.9), 0x2f9e63)
		paintPine(p.At(30, 0, 1), 0x2f9e63)
		p.Fill(wood(), paint.Poly(-6, 3, -3, -6, -3, -22, 3, -22, 3, -6, 6, 3))
		p.Fill(paint.Fade(0xb6f07a, 0x2b9668), paint.Disc(-13, -22, 10), paint.Disc(13, -22, 10), paint.Disc(0, -25, 12), paint.Disc(-6, -34, 10), paint.Disc(7, -33, 10))
		p.Fill(paint.Flat(0xffb3d1), paint.Disc(-12, -24, 1.6), paint.Disc(2, -35, 1.6), paint.Disc(11, -22, 1.6), paint.Disc(-2, -21, 1.6))
		paintPine(p.At(-18, 5, 0.55), 0x3fae6a)
	default:
		p.Glow(paint.Wash(0x9ff3ff, 0.8), 0, -18, 36)
		for _, spike := range [][3]float64{{-17, -24, 0.62}, {17, 22, 0.7}, {0, 0, 1}} {
			q := p.At(spike[0], 3, spike[2]).Turn(spike[1])
			q.Fill(paint.Fade(0xe3fdff, 0x49b8f0), paint.Poly(-6, 0, -9, -33, 0, -46, 9, -33, 6, 0))
			q.Fill(paint.Wash(0x4a3fd0, 0.3), paint.Poly(0, 0, 0, -46, 9, -33, 6, 0))
		}
	}
}

func paintPine(p paint.Pen, c paint.Color) {
	p.Fill(paint.Flat(deepWood), paint.Box(-1.4, -6, 2.8, 6, 0))
	for tier := range 3 {
		n := float64(tier)
		p.Fill(paint.Fade(c.Mix(paleGold, 0.25), c.Mix(night, 0.3)), paint.Poly(-9+2*n, -4-6*n, 0, -17-5.5*n, 9-2*n, -4-6*n))
	}
}

func paintCastle(p paint.Pen) {
	tower := func(x, w, h float64) {
		p.Fill(paint.Fade(0xfff3e0, 0xcbb5cf), paint.Box(x-w/2, -h, w, h+1, 0.5))
		p.Fill(paint.Wash(0x4a3590, 0.2), paint.Box(x+w/6, -h, w/3, h+1, 0))
		p.Fill(paint.Fade(0xff8a7a, 0xc23558), paint.Poly(x-w/2-1.6, -h, x, -h-w*1.25, x+w/2+1.6, -h))
		p.Fill(paint.Flat(0xf5a623), paint.Line(x, -h+4, x, -h+6, 2))
	}
	p.Fill(paint.Flat(paleGold), paint.Line(0, -42, 0, -49, 0.6), paint.Poly(0, -49, 6, -47.3, 0, -45.6))
	tower(0, 10, 31)
	wall := []paint.Shape{paint.Box(-13, -13, 26, 14, 0)}
	for n := range 5 {
		wall = append(wall, paint.Box(-9.2+4*float64(n), -15, 2.4, 3, 0))
	}
	p.Fill(paint.Fade(0xe9d9dd, 0xb59fc2), wall...)
	tower(-13, 7, 19)
	tower(13, 7, 22)
	p.Fill(paint.Fade(0x5a3350, 0xf5a623), paint.Disc(0, -5, 3.5), paint.Box(-3.5, -5, 7, 6, 0))
}
