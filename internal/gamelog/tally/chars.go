package tally

// A set is some classes of bytes.
type set uint16

const (
	lower set = 1 << iota // with all that is not ASCII
	upper
	digit
	hexLetter
	underscore
	dot
	slash
	joiner // the other marks within a word
	colon
	space
	rule     // marks between the parts of a line's lead
	timeMark // marks within a date or a time
	wide     // not ASCII

	letter = lower | upper
	inWord = letter | digit | underscore | dot | slash | joiner
	filler = space | rule
	stamp  = digit | timeMark | space
)

var class = func() (table [256]set) {
	for s, members := range map[set]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789", hexLetter: "abcdefABCDEF",
		underscore: "_", dot: ".", slash: `/\`, joiner: "-+~@#$%", colon: ":", space: " \t", rule: "-|*:", timeMark: "-:.,/+TZ",
	} {
		for _, c := range []byte(members) {
			table[c] |= s
		}
	}
	for c := 0x80; c < len(table); c++ {
		table[c] = lower | wide
	}
	return table
}()

// span returns how many bytes at the start of s are in the set.
func span(s string, of set) int {
	for i := range len(s) {
		if class[s[i]]&of == 0 {
			return i
		}
	}
	return len(s)
}

func only(s string, of set) bool { return span(s, of) == len(s) }
