package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func some[T any](n int, draw func() T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = draw()
	}
	return all
}

// agree runs a kernel and its plain version, each into memory of its own.
func agree[T comparable](t *testing.T, name string, n int, fast, plain func([]T)) {
	t.Helper()
	got, want := make([]T, n+1), make([]T, n+1) // the last is never to be written
	fast(got[:n])
	if plain(want[:n]); !slices.Equal(got, want) {
		t.Fatalf("%s of %d:\n got %v\nwant %v", name, n, got, want)
	}
}

func TestEachKernelAgreesWithPlainGo(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 0))
		n := 1 + r.IntN(200)
		level := func() byte { return [...]byte{0, 255, byte(r.Uint32())}[min(2, r.IntN(8))] }
		a, b := some(4*n, level), some(4*n, level)
		red := r.IntN(Whole + 1)
		green := r.IntN(Whole + 1 - red)
		w := Weights{uint8(red), uint8(green), uint8(Whole - red - green)}
		agree(t, "Weigh", n, func(dst []byte) { Weigh(dst, a, w) }, func(dst []byte) { weighPlain(dst, a, w) })
		agree(t, "Blur", n, func(dst []byte) { Blur(dst, a, b) }, func(dst []byte) { blurPlain(dst, a, b) })
		agree(t, "Halve", n, func(dst []byte) { Halve(dst, a, b) }, func(dst []byte) { halvePlain(dst, a, b) })

		top, bottom, down := some(n+2, r.Uint32), some(n+2, r.Uint32), r.Uint32N(Subpixel)
		columns := slices.Sorted(slices.Values(some(n, func() uint32 { return r.Uint32N(uint32(n * Subpixel)) })))
		values, weights := some(n, func() float32 { return 500*r.Float32() - 250 }), some(n, r.Float32)
		agree(t, "Accumulate", n, func(dst []uint32) { Accumulate(dst, top, a) }, func(dst []uint32) { accumulatePlain(dst, top, a, 0) })
		agree(t, "Interpolate", n, func(dst []uint32) { Interpolate(dst, top, bottom, columns, down) },
			func(dst []uint32) { interpolatePlain(dst, top, bottom, columns, down) })
		agree(t, "Means", n, func(dst []float32) { Means(dst, top, bottom, weights, 0.3) }, func(dst []float32) { meansPlain(dst, top, bottom, weights, 0.3) })
		sum, squares, product := Moments(values, weights, weights)
		if s, q, p := momentsPlain(values, weights, weights); math.Abs(sum-s)+math.Abs(squares-q)+math.Abs(product-p) > 1e-6 {
			t.Fatalf("Moments of %d: %v %v %v, want %v %v %v", n, sum, squares, product, s, q, p)
		}
	}
}

func TestSiftKeepsThePlacesThatPass(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		blocks := 1 + r.IntN(6)
		cells := some(blocks*Lanes+100, func() byte { return byte(r.Uint32()) })
		tests := some(2+2*r.IntN(8), func() Test {
			return NewTest(r.IntN(100), r.IntN(100), uint8(r.IntN(256)>>r.IntN(8)), uint8(1+r.IntN(9)))
		})
		var want []Hit
		for block := range blocks {
			hit := Hit{At: int32(block * Lanes), Places: math.MaxUint32}
			for lane := range Lanes {
				from, failed := cells[block*Lanes+lane:], 0
				for i, test := range tests {
					if int(from[test.bright])-int(from[test.dark]) <= int(uint8(test.margin)) {
						failed++
					}
					if i%2 == 1 && failed >= int(uint8(test.lives)) {
						hit.Places &^= 1 << lane
					}
				}
			}
			if hit.Places != 0 {
				want = append(want, hit)
			}
		}
		plain := make([]Hit, blocks)
		if fast := Sift(make([]Hit, blocks), cells, tests); !slices.Equal(fast, want) || !slices.Equal(plain[:siftPlain(plain, cells, tests)], want) {
			t.Fatalf("seed %d: got %v and %v, want %v", seed, fast, plain, want)
		}
	}
}
