package vision

import "encoding/binary"

// A channel turns a colour into the one number on which shapes are compared.
type channel struct {
	// rgb holds weights that add up to 256, or the key colour.
	rgb [3]uint32
	// keyed makes the value the colour's nearness to the key.
	keyed bool
}

// A keyed channel is at its top within keySlack of the key, which allows for
// noise and highlights, and then falls fast enough to blank most backgrounds.
const (
	keySlack   = 24
	keyFalloff = 4
)

func luma() channel { return channel{rgb: [3]uint32{77, 150, 29}} }

// accumulate writes one row of an integral image: the row above, plus the
// running sum of the channel over pix.
func (c channel) accumulate(row, above []uint32, pix []byte) {
	if c.keyed {
		accumulateKeyed(row, above, pix, c.rgb)
		return
	}
	accumulateWeighted(row, above, pix, c.rgb)
}

func accumulateWeighted(row, above []uint32, pix []byte, weights [3]uint32) {
	// With red, blue and green in separate 16-bit lanes, one multiplication
	// leaves their weighted sum in the third lane.
	lanes := uint64(weights[0])<<32 | uint64(weights[2])<<16 | uint64(weights[1])
	above = above[:len(row)]
	var sum uint32
	for x := range row {
		p := uint64(binary.LittleEndian.Uint32(pix[4*x : 4*x+4 : 4*x+4]))
		sum += uint32(uint8((p&0xff00ff | p&0xff00<<24) * lanes >> 40))
		row[x] = above[x] + sum
	}
}

func accumulateKeyed(row, above []uint32, pix []byte, key [3]uint32) {
	above = above[:len(row)]
	var sum uint32
	for x := range row {
		p := pix[4*x : 4*x+4 : 4*x+4]
		r, g, b := int(p[0])-int(key[0]), int(p[1])-int(key[1]), int(p[2])-int(key[2])
		// Light counts for more than hue, which compression smears.
		light := (r + 2*g + b) >> 2
		off := max(light, -light) + (max(r, g, b)-min(r, g, b))>>1
		sum += uint32(max(0, min(255, 255-keyFalloff*(off-keySlack))))
		row[x] = above[x] + sum
	}
}
