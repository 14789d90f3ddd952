package game

import "math"

// layClouds adds the clouds of one depth. Nearer ones are larger, lower and faster.
func (g *Game) layClouds(s *scene, depth int) {
	layer := [...]struct{ count, w, y, spread, speed int }{
		{count: 5, w: 190, y: 90, spread: 200, speed: 7},
		{count: 7, w: 380, y: 520, spread: 50, speed: 13},
		{count: 8, w: 520, y: 612, spread: 30, speed: 24},
	}[depth]
	const lap = width + 640 // the widest cloud is well out of sight before it comes round again
	drift := int(g.now.Seconds()*float64(layer.speed)) - g.pan*layer.speed/32
	for i := range layer.count {
		x := (i*lap/layer.count+depth*170+drift+lap)%lap - 580
		y := layer.y + layer.spread*(i*3%5)/4
		s.show(rect(x, y, layer.w, layer.w*2/5), look{style: cloudStyle, value: depth})
	}
}

func (g *Game) layFarIslands(s *scene) {
	for i, far := range [...]struct{ x, y, r int }{{60, 490, 44}, {560, 470, 26}, {1230, 470, 36}} {
		s.show(square(far.x-g.pan/8, far.y+g.bob(i, 3), far.r), look{style: farIslandStyle})
	}
}

// bob is how far the nth floating thing has sunk or risen just now.
func (g *Game) bob(n int, reach float64) int {
	return int(math.Round(reach * math.Sin(g.now.Seconds()*1.3+float64(n)*1.9)))
}
