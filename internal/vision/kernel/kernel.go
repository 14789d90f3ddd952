// Package kernel holds the hot loops of vision. Each has a version in plain Go,
// which says what it does, and most of its work is done by AVX2 where there is that.
package kernel

import "encoding/binary"

//go:generate go run -C gen . -out ../kernel_amd64.s -stubs ../stubs_amd64.go -pkg kernel

// Weights are those of red, green and blue, and add up to [Whole].
type Weights [3]uint8

// Whole is the sum of [Weights]. It leaves room in a signed byte.
const Whole = 64

func (w Weights) packed() uint32 { return uint32(w[0]) | uint32(w[1])<<8 | uint32(w[2])<<16 }

// Weigh writes the weighted sum of each RGBA pixel.
func Weigh(dst, pix []byte, w Weights) {
	n := weighFast(dst, pix[:4*len(dst)], w.packed())
	weighPlain(dst[n:], pix[4*n:], w)
}

func weighPlain(dst, pix []byte, w Weights) {
	// For two pixels at once, this leaves each one's sum in the upper half of its word.
	outer, green := uint64(w[0])<<16|uint64(w[2]), uint64(w[1])<<16
	two := func(p uint64) uint64 { return (p&evenBytes*outer + p>>8&0xff000000ff*green) >> 22 & 0xff000000ff }
	for ; len(dst) >= 8 && len(pix) >= 32; dst, pix = dst[8:], pix[32:] {
		low, high := two(load(pix))|two(load(pix[8:]))<<16, two(load(pix[16:]))|two(load(pix[24:]))<<16
		binary.LittleEndian.PutUint32(dst, uint32(low|low>>24))
		binary.LittleEndian.PutUint32(dst[4:], uint32(high|high>>24))
	}
	for x := range dst {
		dst[x] = byte(two(uint64(binary.LittleEndian.Uint32(pix[4*x:]))))
	}
}

const (
	lowBits   = 0x0101010101010101
	evenBytes = 0x00ff00ff00ff00ff
	eachWord  = 0x0001000100010001
)

func load(b []byte) uint64 { return binary.LittleEndian.Uint64(b) }

// mean averages eight pairs of bytes, rounding up.
func mean(a, b uint64) uint64 { return (a | b) - (a^b)&^lowBits>>1 }

// Blur writes the mean of each 2 by 2 square of two rows, which are one longer than dst.
func Blur(dst, top, bottom []byte) {
	n := blurFast(dst, top[:len(dst)+1], bottom[:len(dst)+1])
	blurPlain(dst[n:], top[n:], bottom[n:])
}

func blurPlain(dst, top, bottom []byte) {
	for ; len(dst) >= 8 && len(top) >= 9 && len(bottom) >= 9; dst, top, bottom = dst[8:], top[8:], bottom[8:] {
		binary.LittleEndian.PutUint64(dst, mean(mean(load(top), load(bottom)), mean(load(top[1:]), load(bottom[1:]))))
	}
	for x := range dst {
		dst[x] = square(top[x:], bottom[x:])
	}
}

func square(top, bottom []byte) byte {
	return byte(mean(mean(uint64(top[0]), uint64(bottom[0])), mean(uint64(top[1]), uint64(bottom[1]))))
}

// Halve is [Blur] for every second square, of rows twice as long as dst.
func Halve(dst, top, bottom []byte) {
	n := halveFast(dst, top[:2*len(dst)], bottom[:2*len(dst)])
	halvePlain(dst[n:], top[2*n:], bottom[2*n:])
}

func halvePlain(dst, top, bottom []byte) {
	for ; len(dst) >= 4 && len(top) >= 8 && len(bottom) >= 8; dst, top, bottom = dst[4:], top[8:], bottom[8:] {
		v := mean(load(top), load(bottom))
		v = (v&evenBytes + v>>8&evenBytes + eachWord) >> 1 & evenBytes
		v = (v | v>>8) & 0x0000ffff0000ffff
		binary.LittleEndian.PutUint32(dst, uint32(v|v>>16))
	}
	for x := range dst {
		dst[x] = square(top[2*x:], bottom[2*x:])
	}
}

// Accumulate writes a row of an integral image: the row above, plus the running sum of values.
func Accumulate(row, above []uint32, values []byte) {
	n, sum := accumulateFast(row, above[:len(row)], values[:len(row)]), uint32(0)
	if n > 0 {
		sum = row[n-1] - above[n-1]
	}
	accumulatePlain(row[n:], above[n:], values[n:], sum)
}

func accumulatePlain(row, above []uint32, values []byte, sum uint32) {
	above, values = above[:len(row)], values[:len(row)]
	for x := range row {
		sum += uint32(values[x])
		row[x] = above[x] + sum
	}
}
