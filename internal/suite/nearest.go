package suite

import (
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
	var least int
	for k := range known {
		d := levenshtein.ComputeDistance(name, fold(k))
		if best == "" || d < least || d == least && k < best {
			best, least = k, d
		}
	}
	return best, best != "" && least <= max(2, utf8.RuneCountInString(name)/3)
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
