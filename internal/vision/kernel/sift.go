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
// they differ by more than margin. After each two tests, a place is dropped if it
// has failed as many in all as the second has lives.
func NewTest(bright, dark int, margin, lives uint8) Test {
	return Test{int32(bright), int32(dark), uint32(margin) * 0x01010101, uint32(lives) * 0x01010101}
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

// siftPlain takes eight places at once, the even and the odd ones in 16-bit lanes.
func siftPlain(hits []Hit, cells []byte, tests []Test) (n int) {
	const tops = 0x80 * lowBits
	for at := 0; at < len(hits)*Lanes; at += Lanes {
		var places uint32
		for part := 0; part < Lanes; part += 8 {
			from, passed, alive := cells[at+part:], uint64(0), uint64(tops)
			for i := 0; i < len(tests) && alive != 0; i += 2 {
				passed += tests[i].passes(from) + tests[i+1].passes(from)
				alive &= passed + uint64(uint8(tests[i+1].lives)+127-uint8(i+2))*lowBits
			}
			places |= uint32(alive>>7*0x0102040810204080>>56) << part
		}
		if places != 0 {
			hits[n] = Hit{int32(at), places}
			n++
		}
	}
	return n
}

// passes returns a 1 in each byte whose place passes.
func (t *Test) passes(cells []byte) uint64 {
	bright, dark := load(cells[t.bright:]), load(cells[t.dark:])
	bias := (0x200 - 1 - uint64(uint8(t.margin))) * eachWord
	even := bright&evenBytes + bias - dark&evenBytes
	odd := bright>>8&evenBytes + bias - dark>>8&evenBytes
	return even>>9&eachWord | odd>>1&(eachWord<<8)
}
