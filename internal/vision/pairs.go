package vision

import (
	"image"
	"slices"
)

const (
	maxPairs = 40
	// pairRounds is how many pairs one cell may be in.
	pairRounds = 3
)

// A pair is two cells, of which one is brighter by at least margin wherever the
// lattice falls. Pairs reject nearly every place for a subtraction or two.
type pair struct {
	bright, dark image.Point
	margin       float32
}

// pairsOf pairs a probe's bright cells with its dark ones. Two in three are in
// one row if they can be, and the third in one column: any bar or border would
// pass a pair that only tells lettering from its margin.
func pairsOf(p *probe) []pair {
	order := byValue(p.grid.values)
	darks, brights := order[:len(order)*2/3], order[len(order)/2:]
	// A weak pair may be background, which is free to change.
	least := max(minEdge, (p.grid.values[order[len(order)-1]]-p.grid.values[order[0]])/5)
	uses, pairs := make([]int, len(order)), make([]pair, 0, maxPairs)
	for round := range pairRounds {
		for _, bright := range slices.Backward(brights) {
			if uses[bright] > round || len(pairs) == maxPairs {
				continue
			}
			best, partner, others := float32(0), 0, 2
			var chosen pair
			for _, dark := range darks {
				gap := p.grid.values[bright] - p.grid.values[dark]
				if gap < least || 2*gap <= best {
					break
				}
				next, merit := pair{bright: p.cells[bright], dark: p.cells[dark]}, float32(1)
				if inRow := len(pairs)%3 != 2; uses[dark] > round {
					continue
				} else if inRow && next.bright.Y == next.dark.Y || !inRow && next.bright.X == next.dark.X {
					merit = 2
				} else if others--; others < 0 {
					continue
				}
				if next.margin = p.margin(bright, dark); next.margin >= least && merit*next.margin > best && !slices.Contains(pairs, next) {
					best, partner, chosen = merit*next.margin, dark, next
				}
			}
			if best > 0 {
				uses[bright], uses[partner], pairs = uses[bright]+1, uses[partner]+1, append(pairs, chosen)
			}
		}
	}
	return pairs
}

// margin returns by how much one cell is sure to be brighter than another.
func (p *probe) margin(bright, dark int) float32 {
	least := float32(255)
	for i := range p.phases {
		if values := p.phases[i].grid.values; values[bright]-values[dark] < least {
			least = values[bright] - values[dark]
		}
	}
	return least
}

// byValue returns the indices of values within 256 of zero, lowest first. Sorting
// numbers that hold both is several times quicker than comparing.
func byValue(values []float32) []int {
	const indexBits = 20
	order := make([]int, len(values))
	for i, v := range values {
		order[i] = int(v+256)<<indexBits | i
	}
	slices.Sort(order)
	for i := range order {
		order[i] &= 1<<indexBits - 1
	}
	return order
}
