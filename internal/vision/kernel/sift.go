package kernel

// Lanes is how many places [Sift] tries at once.
const Lanes = 32

// A Test asks that one cell be brighter than another. The assembly knows its layout.
type Test struct {
	bright, dark int32
	margin       uint32 // in each byte
	lives        uint32 // likewise
}

// NewTest makes a test of the cells at two offsets from a place, which passes if
// they differ by more than margin, rounded up to an odd number. After each two tests, a place is dropped if it
// has failed as many in all as the second has lives.
func NewTest(bright, dark int, margin, lives uint8) Test {
	return Test{int32(bright), int32(dark), uint32(margin|1) * 0x01010101, uint32(lives) * 0x01010101}
}

// A Hit is the places, from At on, that an even number of tests has left.
type Hit struct {
	At     int32
	Places uint32 // a bit for each
}

// Sift takes up to 64 tests. It tries [Lanes] places for each entry of hits, and returns the entries that
// it used. Every offset of a test must lie within cells for each of those places.
func Sift(hits []Hit, cells []byte, tests []Test) []Hit {
	if len(hits) == 0 || len(tests) < 2 {
		return nil
	}
	tests = tests[:len(tests)&^1]
	for _, t := range tests {
		_, _ = cells[t.bright:][len(hits)*Lanes-1], cells[t.dark:][len(hits)*Lanes-1] // the assembly checks no bounds
	}
	return hits[:sift(hits, cells, tests)]
}

const topBits = 0x80 * lowBits

// siftPlain takes eight places in each word.
func siftPlain(hits []Hit, cells []byte, tests []Test) (n int) {
places:
	for at := 0; at < len(hits)*Lanes; at += Lanes {
		var a, b, c, d uint64 // tests passed
		alive := [4]uint64{topBits, topBits, topBits, topBits}
		for i := range tests {
			t := &tests[i]
			bright, dark := (*[Lanes]byte)(cells[at+int(t.bright):]), (*[Lanes]byte)(cells[at+int(t.dark):])
			bar := uint64(127-uint8(t.margin)/2) * lowBits
			a += passes(load(bright[:]), load(dark[:]), bar)
			b += passes(load(bright[8:]), load(dark[8:]), bar)
			c += passes(load(bright[16:]), load(dark[16:]), bar)
			d += passes(load(bright[24:]), load(dark[24:]), bar)
			if i%2 == 0 {
				continue
			}
			spare := uint64(uint8(t.lives)+126-uint8(i)) * lowBits
			if alive = [4]uint64{alive[0] & (a + spare), alive[1] & (b + spare), alive[2] & (c + spare), alive[3] & (d + spare)}; alive[0]|alive[1]|alive[2]|alive[3] == 0 {
				continue places
			}
		}
		hits[n] = Hit{At: int32(at)}
		for part, bits := range alive {
			hits[n].Places |= uint32(bits>>7*0x0102040810204080>>56) << (8 * part)
		}
		n++
	}
	return n
}

// passes returns a 1 in each byte whose place passes. Half of a difference fits
// in a byte, where the difference does not.
func passes(bright, dark, bar uint64) uint64 {
	half := mean(bright, ^dark) // 128 and more where bright is greater
	return half & (half&^topBits + bar) & topBits >> 7
}
