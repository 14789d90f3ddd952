package suite

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// nearest returns the known name that is most like name, or "" if none is
// known, and whether the two are close enough for a slip of the hand.
func nearest(name string, known iter.Seq[string]) (best string, slip bool) {
	// The distance costs the product of the two lengths.
	fold := func(s string) string { return strings.ToLower(s[:min(len(s), 100)]) }
	name = fold(name)
	// A tie goes to the name with more of the typed letters: "tpa" is tap, not type.
	lacks := func(k string) (count int) {
		k = fold(k)
		for _, r := range name {
			if !strings.ContainsRune(k, r) {
				count++
			}
		}
		return count
	}
	var least int
	for k := range known {
		d := levenshtein.ComputeDistance(name, fold(k))
		if best == "" || d < least || d == least && cmp.Or(lacks(k)-lacks(best), cmp.Compare(k, best)) < 0 {
			best, least = k, d
		}
	}
	return best, best != "" && least <= max(2, utf8.RuneCountInString(name)/3)
}

// Near returns the known name that name could be a slip of the hand for, or "".
func Near(name string, known iter.Seq[string]) string {
	if best, slip := nearest(name, known); slip {
		return best
	}
	return ""
}

// suggest returns a sentence that names the nearest known name, with a space
// after it, or "" if none is known.
func suggest(name string, known iter.Seq[string]) string {
	switch best, slip := nearest(name, known); {
	case best == "":
		return ""
	case slip:
		return fmt.Sprintf("Did you mean %q? ", best)
	default:
		return fmt.Sprintf("The nearest is %q. ", best)
	}
}
