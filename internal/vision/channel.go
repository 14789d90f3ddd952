package vision

import "midwatch/internal/vision/kernel"

// A channel turns a colour into the one number on which shapes are compared.
type channel struct {
	// rgb holds [kernel.Weights], or the key colour.
	rgb [3]uint8
	// keyed makes the value the colour's nearness to the key.
	keyed bool
}

// A keyed channel is at its top within keySlack of the key, which allows for
// noise and highlights, and then falls fast enough to blank most backgrounds.
const (
	keySlack   = 24
	keyFalloff = 4
)

func luma() channel { return channel{rgb: [3]uint8{19, 38, 7}} }

// primary is the channel of red, green or blue alone.
func primary(index int) (c channel) {
	c.rgb[index] = kernel.Whole
	return c
}

// values writes the channel's value for each pixel.
func (c channel) values(dst, pix []byte) {
	if !c.keyed {
		kernel.Weigh(dst, pix, c.rgb)
		return
	}
	for x := range dst {
		p := pix[4*x : 4*x+4 : 4*x+4]
		r, g, b := int(p[0])-int(c.rgb[0]), int(p[1])-int(c.rgb[1]), int(p[2])-int(c.rgb[2])
		// Light counts for more than hue, which compression smears.
		light := (r + 2*g + b) >> 2
		off := max(light, -light) + (max(r, g, b)-min(r, g, b))>>1
		dst[x] = uint8(max(0, min(255, 255-keyFalloff*(off-keySlack))))
	}
}
