package doctor

import (
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// gramSize is how many bytes of its text a pattern is filed under.
const gramSize = 4

// A sieve finds the few of many patterns that may match a line, in time that does not grow
// with their number. Each is filed under a piece of the text that all its matches hold.
type sieve[T any] struct {
	filed  map[string][]*sifted[T]
	hashes [1 << 16]bool // of the keys of filed, which spare most look-ups
	others []T           // whose patterns hold no such text
	lines  int
}

type sifted[T any] struct {
	item T
	text string
	line int // the last for which it was given
}

func gramHash(g string) uint16 {
	return uint16((uint32(g[0]) | uint32(g[1])<<8 | uint32(g[2])<<16 | uint32(g[3])<<24) * 0x9E3779B1 >> 16)
}

func (s *sieve[T]) add(re *regexp.Regexp, item T) {
	var gram, text string
	if tree, err := syntax.Parse(re.String(), syntax.Perl); err == nil {
		for _, literal := range literals(tree) {
			for end := len(literal); end >= gramSize; end-- { // words that many share tend to come first
				if g := literal[end-gramSize : end]; gram == "" || len(s.filed[g]) < len(s.filed[gram]) {
					gram, text = g, literal
				}
			}
		}
	}
	if gram == "" {
		s.others = append(s.others, item)
		return
	}
	if s.filed == nil {
		s.filed = map[string][]*sifted[T]{}
	}
	s.filed[gram], s.hashes[gramHash(gram)] = append(s.filed[gram], &sifted[T]{item: item, text: text}), true
}

// literals returns texts that every match of a pattern holds.
func literals(re *syntax.Regexp) (all []string) {
	switch re.Op {
	case syntax.OpLiteral:
		// The replacement character also matches any byte that is not UTF-8.
		if text := string(re.Rune); re.Flags&syntax.FoldCase == 0 && !strings.ContainsRune(text, utf8.RuneError) {
			return []string{text}
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			all = append(all, literals(sub)...)
		}
	default:
	}
	return all
}

// candidates gives, once each, the items whose patterns may match a line.
func (s *sieve[T]) candidates(line string) iter.Seq[T] {
	return func(yield func(T) bool) {
		s.lines++
		for _, item := range s.others {
			if !yield(item) {
				return
			}
		}
		for i := 0; s.filed != nil && i+gramSize <= len(line); i++ {
			gram := line[i : i+gramSize]
			if !s.hashes[gramHash(gram)] {
				continue
			}
			for _, c := range s.filed[gram] {
				if c.line == s.lines {
					continue
				}
				if c.line = s.lines; strings.Contains(line, c.text) && !yield(c.item) {
					return
				}
			}
		}
	}
}
