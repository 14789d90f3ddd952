package kernel

import "golang.org/x/sys/cpu"

// Each function here returns how much of the work it has done.

var avx2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// whole rounds n down to a number of vectors, or to none without AVX2.
func whole(n, lanes int) int {
	if !avx2 {
		return 0
	}
	return n &^ (lanes - 1)
}

func weighFast(dst, pix []byte, weights uint32) int {
	n := whole(len(dst), 32)
	if n > 0 {
		weighAVX2(dst[:n], pix, weights)
	}
	return n
}

func blurFast(dst, top, bottom []byte) int {
	n := whole(len(dst), 32)
	if n > 0 {
		blurAVX2(dst[:n], top, bottom)
	}
	return n
}

func halveFast(dst, top, bottom []byte) int {
	n := whole(len(dst), 32)
	if n > 0 {
		halveAVX2(dst[:n], top, bottom)
	}
	return n
}

func accumulateFast(row, above []uint32, values []byte) int {
	n := whole(len(row), 8)
	if n > 0 {
		accumulateAVX2(row[:n], above, values)
	}
	return n
}

func interpolateFast(dst, top, bottom, columns []uint32, down uint32) int {
	n := whole(len(dst), 4)
	if n > 0 {
		interpolateAVX2(dst[:n], top, bottom, columns, down)
	}
	return n
}

func meansFast(dst []float32, upper, lower []uint32, perWidth []float32, perHeight float32) int {
	n := whole(len(dst), 8)
	if n > 0 {
		meansAVX2(dst[:n], upper, lower, perWidth, perHeight)
	}
	return n
}

func momentsFast(cells, values, weights []float32, sums *[3]float64) int {
	n := whole(len(cells), 8)
	if n > 0 {
		momentsAVX2(cells[:n], values, weights, sums)
	}
	return n
}

func sift(hits []Hit, cells []byte, tests []Test) int {
	if !avx2 {
		return siftPlain(hits, cells, tests)
	}
	return siftAVX2(&hits[0].At, len(hits), &cells[0], &tests[0].bright, len(tests))
}
