// Package tally joins a log's lines into records, and counts the records by kind.
//
// A record's kind depends on that record alone: nothing is learnt from its
// neighbours. So a kind is the same in every run, and no word that tells two
// faults apart is ever taken for a variable.
package tally

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/prose"
)

// These bound a tally's memory.
const (
	// MostKinds is how many kinds of each level are told apart.
	MostKinds = 5000
	// MostLines is how many line numbers are kept, over all kinds.
	MostLines = 1 << 20

	longestTemplate = 400
	longestExample  = 1000
	mostWriters     = 256
)

// Options say what to count.
type Options struct {
	Format gamelog.Format // empty to recognise every engine's records
	All    bool           // count info records too
	Lines  bool           // keep the number of each record's first line
}

// A Line is one line of a log.
type Line struct {
	Source string
	Text   string
	Header event.Header
	Number int
	Case   string // the one under way, if any
	Muted  bool   // a record that it begins is not counted
}

// A Kind is the records of one level that have one template.
type Kind struct {
	event.Warning
	Lines []int
}

// A Tally counts records, a cycle at a time.
type Tally struct {
	Options
	kinds   [len(levels)]map[string]*kind
	order   []*kind
	lines   int
	scratch []byte

	open    map[writer]*record
	writer  writer // of the latest line
	current *record
}

type kind struct {
	Kind
	fresh int // records in this cycle
	told  int // cases that earlier cycles have named
}

// A writer is a run of lines that others may interleave with.
type writer struct{ source, thread, tag string }

// New returns an empty tally.
func New(o Options) *Tally {
	t := &Tally{Options: o, open: map[writer]*record{}}
	for i := range t.kinds {
		t.kinds[i] = map[string]*kind{}
	}
	return t
}

// Add takes the next line.
func (t *Tally) Add(l *Line) {
	if w := (writer{l.Source, l.Header.Thread, l.Header.Tag}); t.current == nil || w != t.writer {
		if t.open[w] == nil {
			if len(t.open) == mostWriters {
				t.flush()
			}
			t.open[w] = new(record)
		}
		t.writer, t.current = w, t.open[w]
	}
	t.join(t.current, l)
}

// flush counts the open records, in the order of their lines.
func (t *Tally) flush() {
	var open []*record
	for _, r := range t.open {
		open = append(open, r)
	}
	slices.SortFunc(open, func(a, b *record) int { return a.first.Number - b.first.Number })
	for _, r := range open {
		t.count(r)
	}
	clear(t.open)
	t.current = nil
}

// EndCycle returns what the cycle added: each kind that showed, with its count
// in this cycle, and the cases in which it had not shown before.
func (t *Tally) EndCycle() []event.Warning {
	t.flush()
	var added []event.Warning
	for _, k := range t.order {
		if k.fresh > 0 {
			w := k.Warning
			w.Count, w.Cycles, w.Cases = k.fresh, 1, slices.Clone(k.Cases[k.told:])
			added = append(added, w)
			k.Count, k.Cycles, k.fresh, k.told = k.Count+k.fresh, k.Cycles+1, 0, len(k.Cases)
		}
	}
	return added
}

// Kinds returns the totals of the ended cycles, the most telling first.
func (t *Tally) Kinds() []Kind {
	all := make([]Kind, len(t.order))
	for i, k := range t.order {
		slices.Sort(k.Lines)
		all[i] = k.Kind
	}
	slices.SortFunc(all, func(a, b Kind) int { return a.Compare(b.Warning) })
	return all
}

// count closes a record.
func (t *Tally) count(r *record) {
	if !r.open {
		return
	}
	if r.open = false; r.first.Muted || r.level <= info && !t.All {
		return
	}
	t.scratch = appendTemplate(t.scratch[:0], r.message)
	if r.function != "" {
		t.scratch = append(appendFunction(append(t.scratch, " (in "...), r.function), ')')
	}
	if len(t.scratch) > longestTemplate {
		sum := sha256.Sum256(t.scratch)
		t.scratch = fmt.Appendf(t.scratch[:0], "%s #%x", prose.Clip(string(t.scratch), longestTemplate), sum[:4])
	}
	k := t.kind(max(r.level, info), r.first.Text)
	k.fresh++
	if c := r.first.Case; c != "" && !slices.Contains(k.Cases, c) {
		k.Cases = append(k.Cases, c)
	}
	if t.Lines && t.lines < MostLines {
		k.Lines, t.lines = append(k.Lines, r.first.Number), t.lines+1
	}
}

var overflow = fmt.Sprintf("(records of further kinds: only the first %d kinds are told apart)", MostKinds)

// kind finds or makes the kind whose template is in the scratch buffer.
func (t *Tally) kind(l level, example string) *kind {
	kinds := t.kinds[l]
	if k := kinds[string(t.scratch)]; k != nil {
		return k
	}
	w := event.Warning{Level: levels[l]}
	if len(kinds) < MostKinds {
		w.Template = string(t.scratch)
		sum := sha256.Sum256([]byte(string(w.Level) + " " + w.Template))
		w.ID = fmt.Sprintf("%x", sum[:8])
	} else if k := kinds[overflow]; k != nil {
		return k
	} else {
		w.Template, w.ID = overflow, event.OverflowID(w.Level)
	}
	w.Example = strings.Clone(prose.Clip(strings.TrimSpace(example), longestExample))
	k := &kind{Kind: Kind{Warning: w}}
	kinds[w.Template], t.order = k, append(t.order, k)
	return k
}
