//go:build !amd64

package kernel

func weighFast(_, _ []byte, _ uint32) int                              { return 0 }
func blurFast(_, _, _ []byte) int                                      { return 0 }
func halveFast(_, _, _ []byte) int                                     { return 0 }
func accumulateFast(_, _ []uint32, _ []byte) int                       { return 0 }
func interpolateFast(_, _, _, _ []uint32, _ uint32) int                { return 0 }
func meansFast(_ []float32, _, _ []uint32, _ []float32, _ float32) int { return 0 }
func momentsFast(_, _, _ []float32, _ *[3]float64) int                 { return 0 }
func sift(hits []Hit, cells []byte, tests []Test) int                  { return siftPlain(hits, cells, tests) }
