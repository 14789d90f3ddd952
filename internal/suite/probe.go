package suite

import (
	"os"
	"slices"
)

// A probe learns the format from the loader itself: it hands a reader made-up
// values, and notes what the reader asks of each and which it complains of.
// The loader of a real suite has none, and its notes then cost nothing.
type probe struct {
	loader *loader
	made   int
	asks   map[Position]*ask
}

// An ask is what readers wanted of one made-up value.
type ask struct {
	tables []keyTable
	text   bool // it was read as a single value

	// These narrow a single value down.
	want, remedy string
	valid        func(string) bool
	words        []string
	span         *[2]int
}

type keyTable struct {
	what string
	rows []field
}

func newProbe() *probe {
	l := newLoader(os.DevNull, Options{Lookup: func(string) (string, bool) { return "x", true }})
	l.blind, l.probe = true, &probe{loader: l, asks: map[Position]*ask{}}
	return l.probe
}

func (p *probe) ask(n *node) *ask {
	if p.asks[n.Position] == nil {
		p.asks[n.Position] = &ask{}
	}
	return p.asks[n.Position]
}

func (p *probe) noteTable(n *node, what string, rows []field) {
	if p != nil {
		a := p.ask(n)
		a.tables = append(a.tables, keyTable{what, slices.Clone(rows)})
	}
}

// noteStep takes a step for a mapping with exactly one of the verbs.
func (p *probe) noteStep(n *node) {
	if p != nil {
		var rows []field
		for _, v := range p.loader.verbs {
			rows = append(rows, field{v.name, either, func(n *node) { v.read(n) }})
		}
		p.noteTable(n, "a step", rows)
	}
}

// noteLater names the reader of steps that the loader puts aside for now.
func (p *probe) noteLater(n *node, read func(*node) block) {
	if p != nil {
		read(n)
	}
}

func (p *probe) noteText(n *node) {
	if p != nil {
		p.ask(n).text = true
	}
}

func noteSyntax[T any](p *probe, n *node, want, remedy string, parse func(string) (T, bool)) {
	if p != nil {
		a := p.ask(n)
		a.want, a.remedy = want, remedy
		a.valid = func(text string) bool {
			_, ok := parse(text)
			return ok
		}
	}
}

func (p *probe) noteWords(n *node, words []string) {
	if p != nil {
		p.ask(n).words = words
	}
}

func (p *probe) noteSpan(n *node, low, high int) {
	if p != nil {
		p.ask(n).span = &[2]int{low, high}
	}
}

// value makes up a value, which its position tells from every other.
func (p *probe) value(kind nodeKind) *node {
	p.made++
	n := &node{Position: Position{File: "probe", Line: p.made}, kind: kind}
	if kind == scalarNode {
		n.text = "x"
	}
	return n
}

func (p *probe) list(item *node, length int) *node {
	n := p.value(listNode)
	n.items = slices.Repeat([]*node{item}, length)
	return n
}

func (p *probe) mapping(key string, value *node) *node {
	n, k := p.value(mappingNode), p.value(scalarNode)
	k.text, n.entries = key, []entry{{k, value}}
	return n
}

// takes runs a reader, and reports whether it had no complaint of the value as a whole.
func (p *probe) takes(read func(*node), n *node) bool {
	clear(p.loader.problems)
	read(n)
	return !p.refused(n)
}

func (p *probe) refused(n *node) bool {
	for problem := range p.loader.problems {
		if problem.Position == n.Position {
			return true
		}
	}
	return false
}

// reached reports whether the last reader came to a value inside the one that it was given.
func (p *probe) reached(n *node) bool { return p.asks[n.Position] != nil || p.refused(n) }
