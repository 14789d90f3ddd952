package game

import "midwatch/internal/demo/game/paint"

// inset is the rounded box w by h, shrunk by d on every side.
func inset(w, h, r, d float64) paint.Shape { return paint.Box(d, d, w-2*d, h-2*d, r-d) }

// lettering is white text with a rim that suits a background of the colour dark.
func lettering(size float64, dark paint.Color) paint.Type {
	return paint.Type{Size: size, Align: paint.Centre, Ink: paint.Flat(snow), Outline: size / 16, Rim: dark.Mix(night, 0.55)}
}

func paintPanel(p paint.Pen, w, h float64) {
	p.Fill(paint.Wash(night, 0.35), paint.Box(-5, 0, w+10, h+12, 30))
	p.Fill(gilt(), inset(w, h, 24, 0))
	p.Fill(paint.Flat(night), inset(w, h, 24, 3))
	p.Fill(paint.Fade(0x3d3580, 0x221c4f), inset(w, h, 24, 6))
	for _, x := range []float64{20, w - 20} {
		p.Fill(gilt(), paint.Star(x, 20, 8, 3, 4))
		p.Fill(gilt(), paint.Star(x, h-20, 8, 3, 4))
	}
}

func paintRibbon(p paint.Pen, w, h float64, l look) {
	light, dark := l.tint.shades()
	p.Fill(paint.Fade(dark, dark.Mix(night, 0.5)),
		paint.Poly(-26, 10, 20, 10, 20, h-4, -26, h-4, -12, h/2+3),
		paint.Poly(w+26, 10, w-20, 10, w-20, h-4, w+26, h-4, w+12, h/2+3))
	p.Fill(paint.Wash(night, 0.4), paint.Box(0, 4, w, h, 14))
	p.Fill(gilt(), inset(w, h, 14, 0))
	p.Fill(paint.Fade(light.Mix(dark, 0.3), dark), inset(w, h, 14, 3))
	paintIcon(p.At(40, h/2, 0.42), l.icon)
	p.Text(lettering(30, dark), w/2+14, h/2-1, l.text)
}

func paintWell(p paint.Pen, w, h float64, l look) {
	rim, thickness := paint.Fade(0x171239, 0x4b4294), 1.5
	if l.tint == amber {
		rim, thickness = gilt(), 3
	}
	p.Fill(rim, inset(w, h, 14, 0))
	p.Fill(paint.Fade(0x1a1541, 0x211b4e), inset(w, h, 14, thickness))
}

// face returns the colours of a control in its mood, and how far it has sunk.
func (l look) face() (light, dark paint.Color, sunk float64) {
	light, dark = l.tint.shades()
	switch l.mood {
	case pressed:
		return light.Mix(dark, 0.6), dark.Mix(night, 0.2), 4
	case disabled:
		return 0x625f80, 0x47445f, 0
	default:
		return light, dark, 0
	}
}

func paintButton(p paint.Pen, w, h float64, l look) {
	light, dark, sunk := l.face()
	r := h / 4
	p.Fill(paint.Wash(night, 0.3), paint.Box(0, 5, w, h, r))
	p.Fill(paint.Flat(dark.Mix(night, 0.7)), paint.Box(0, sunk, w, h-sunk, r))
	p.Fill(paint.Flat(dark.Mix(night, 0.3)), paint.Box(2, 10, w-4, h-12, r-2))
	p.Fill(paint.Fade(light, dark), paint.Box(2, 2+sunk, w-4, h-10, r-2))
	p.Fill(paint.Wash(snow, 0.2), paint.Box(8, 6+sunk, w-16, h*0.32, r-6))
	t := lettering(h*0.44, dark)
	if l.mood == disabled {
		t.Ink, t.Outline = paint.Flat(0x9a97b5), 0
	}
	p.Text(t, w/2, h/2-4+sunk, l.text)
}

func paintRound(p paint.Pen, l look) {
	light, dark, sunk := l.face()
	p.Fill(paint.Wash(night, 0.35), paint.Disc(0, 6, 51))
	p.Fill(gilt(), paint.Disc(0, 0, 50))
	p.Fill(paint.Flat(night), paint.Disc(0, 0, 45))
	p.Fill(paint.Fade(light.Mix(dark, 0.45), dark.Mix(night, 0.45)), paint.Disc(0, 0, 42))
	p.Fill(paint.Wash(snow, 0.12), paint.Oval(0, -20, 30, 19))
	paintIcon(p.At(0, sunk, 0.64-sunk/60), l.icon)
	if l.value > 0 {
		p.Fill(paint.Flat(paleGold), paint.Arc(0, 0, 58, 8, -90, -90+3.6*float64(l.value)))
	}
}

func paintTile(p paint.Pen, l look) {
	light, dark, sunk := l.face()
	p.Fill(paint.Fade(light, dark), paint.Box(-50, -50, 100, 100, 14))
	p.Fill(paint.Fade(dark.Mix(night, 0.7), dark.Mix(night, 0.35)), paint.Box(-47, -47, 94, 94, 11))
	p.Glow(paint.Wash(light, 0.7), 0, 0, 46)
	paintIcon(p.At(0, sunk, 0.8), l.icon)
}

func paintHalo(p paint.Pen) {
	p.Fill(paint.Wash(paleGold, 0.16), paint.Star(0, 0, 50, 14, 12))
	p.Glow(paint.Wash(paleGold, 0.8), 0, 0, 54)
	p.Fill(paint.Flat(paleGold), paint.Star(-42, -22, 5, 1.4, 4), paint.Star(44, -8, 4, 1.2, 4), paint.Star(32, 28, 5, 1.4, 4))
}

func paintPlate(p paint.Pen, w, h float64, l look) {
	top := paint.Color(0x3a3278)
	if l.mood == pressed {
		top = night
	}
	p.Fill(paint.Wash(night, 0.3), paint.Box(0, 4, w, h, h/2))
	p.Fill(gilt(), inset(w, h, h/2, 0))
	p.Fill(paint.Fade(top, 0x1d1745), inset(w, h, h/2, 2))
	x := w / 2
	if l.icon != "" {
		paintIcon(p.At(h/2+3, h/2, h/150), l.icon)
		x += h / 3
	}
	light, _ := l.tint.shades()
	p.Text(paint.Type{Size: min(h/2, 20), Align: paint.Centre, Ink: paint.Flat(light)}, x, h/2, l.text)
}

func paintToggle(p paint.Pen, w, h float64, l look) {
	l.tint, l.text = muted, "OFF"
	knob, word := h/2, w-h*0.75
	if l.value > 0 {
		l.tint, l.text = green, "ON"
		knob, word = w-knob, w-word
	}
	light, dark, _ := l.face()
	p.Fill(paint.Flat(night), inset(w, h, h/2, 0))
	p.Fill(paint.Fade(dark, light.Mix(dark, 0.6)), inset(w, h, h/2, 2))
	p.Text(lettering(17, dark), word, h/2-1, l.text)
	p.Fill(steel(), paint.Disc(knob, h/2, h/2-5))
}

func paintBar(p paint.Pen, w, h float64, l look) {
	r := min(w, h) / 2
	p.Fill(paint.Flat(0x0e0a24), inset(w, h, r, 0))
	if l.value > 0 {
		p.Fill(paint.Fade(l.tint.shades()), inset(2*r+(w-2*r)*float64(l.value)/100, h, r, 2))
	}
}

func paintField(p paint.Pen, w, h float64, l look) {
	p.Fill(gilt(), inset(w, h, 12, 0))
	p.Fill(paint.Fade(0xe9dcbc, 0xfff8e4), inset(w, h, 12, 3))
	if l.value > 0 {
		l.text += "|"
	}
	p.Text(paint.Type{Size: 28, Ink: paint.Flat(0x3a2a4d), Light: true}, 18, h/2, l.text)
}

func paintText(p paint.Pen, w, h float64, l look) {
	light, _ := l.tint.shades()
	t := paint.Type{Size: float64(l.value), Ink: paint.Flat(light), Light: l.tint == muted}
	if l.style != labelStyle {
		t.Align = paint.Centre
	}
	if l.style == captionStyle {
		t.Outline, t.Rim = 1.6, 0x241a52
	}
	p.Text(t, w*float64(t.Align), h/2, l.text)
}

func paintLogo(p paint.Pen, text string) {
	for _, side := range []float64{-1, 1} {
		for i := range 3 {
			n := float64(i)
			p.Fill(gilt(), paint.Blob(side*50, -62+n*9, side*50, -62+n*9, side*(110-n*12), -90+n*20, side*(200-n*36), -96+n*24, side*(200-n*36), -96+n*24, side*(130-n*20), -58+n*11))
		}
	}
	paintRound(p.At(0, -66, 0.84), look{icon: anvilIcon, tint: red})
	p.Text(paint.Type{Size: 100, Align: paint.Centre, Ink: paint.Fade(0xfff6cf, 0xf59a23), Outline: 4, Rim: 0x2b1650}, 0, 28, text)
}
