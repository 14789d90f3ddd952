package kernel

// Subpixel is how many parts of a pixel [Interpolate] tells apart.
const Subpixel = 16

// Interpolate reads an integral image, times Subpixel squared, at columns between
// two of its rows. The columns, in subpixels, must rise.
func Interpolate(dst, top, bottom, columns []uint32, down uint32) {
	dst = dst[:len(columns)]
	last := columns[len(columns)-1]/Subpixel + 1
	_, _ = top[last], bottom[last] // the assembly checks no bounds
	n := interpolateFast(dst, top, bottom, columns, down)
	interpolatePlain(dst[n:], top, bottom, columns[n:], down)
}

func interpolatePlain(dst, top, bottom, columns []uint32, down uint32) {
	dst, bottom = dst[:len(columns)], bottom[:len(top)]
	for i, edge := range columns {
		x, across := edge/Subpixel, edge%Subpixel
		left := top[x]*Subpixel + (bottom[x]-top[x])*down
		right := top[x+1]*Subpixel + (bottom[x+1]-top[x+1])*down
		dst[i] = left*Subpixel + (right-left)*across
	}
}

// Moments returns the sums of the weighted cells, of their squares, and of their
// products with values.
func Moments(cells, values, weights []float32) (sum, squares, product float64) {
	var fast [3]float64
	n := momentsFast(cells, values[:len(cells)], weights[:len(cells)], &fast)
	sum, squares, product = momentsPlain(cells[n:], values[n:], weights[n:])
	return sum + fast[0], squares + fast[1], product + fast[2]
}

func momentsPlain(cells, values, weights []float32) (sum, squares, product float64) {
	values, weights = values[:len(cells)], weights[:len(cells)]
	for i, cell := range cells {
		v := float64(cell * weights[i])
		sum += v
		squares += v * v
		product += v * float64(values[i])
	}
	return sum, squares, product
}

// Means writes the means of a row of cells, from the integrals along its two edges.
func Means(dst []float32, upper, lower []uint32, perWidth []float32, perHeight float32) {
	n := meansFast(dst, upper[:len(dst)+1], lower[:len(dst)+1], perWidth[:len(dst)], perHeight)
	meansPlain(dst[n:], upper[n:], lower[n:], perWidth[n:], perHeight)
}

func meansPlain(dst []float32, upper, lower []uint32, perWidth []float32, perHeight float32) {
	left := lower[0] - upper[0]
	upper, lower, perWidth = upper[1:][:len(dst)], lower[1:][:len(dst)], perWidth[:len(dst)]
	for x := range dst {
		right := lower[x] - upper[x]
		dst[x] = float32(int32(right-left)) * perWidth[x] * perHeight
		left = right
	}
}
