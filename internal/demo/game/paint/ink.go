package paint

// A Color is 0xRRGGBB.
type Color uint32

// Mix goes the share t of the way from c to other.
func (c Color) Mix(other Color, t float64) Color {
	var mixed Color
	for shift := 0; shift < 24; shift += 8 {
		a, b := float64(c>>shift&0xff), float64(other>>shift&0xff)
		mixed |= Color(a+(b-a)*t+0.5) << shift
	}
	return mixed
}

// pixel is the colour as the four bytes of an opaque RGBA pixel, little-endian.
func (c Color) pixel() uint32 {
	return 0xff<<24 | uint32(c&0xff<<16|c&0xff00|c>>16)
}

// An Ink fills a shape, changing colour from its top to its bottom.
type Ink struct {
	top, bottom Color
	opacity     float64
}

// Flat is an ink of one colour.
func Flat(c Color) Ink { return Fade(c, c) }

// Fade is an ink that goes from one colour down to another.
func Fade(top, bottom Color) Ink { return Ink{top, bottom, 1} }

// Wash is an ink that lets what lies beneath show through.
func Wash(c Color, opacity float64) Ink { return Ink{c, c, opacity} }

// dim multiplies the four bytes of a pixel by n/256, two at a time.
func dim(pixel, n uint32) uint32 {
	const pair = 0x00ff00ff
	return (pixel&pair*n)>>8&pair | (pixel>>8&pair*n)&^pair
}

// over lays a premultiplied pixel on another. An opaque one stays opaque.
func over(src, dst uint32) uint32 { return src + dim(dst, 256-src>>24) }
