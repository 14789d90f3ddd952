package offer

import (
	"cmp"
	"hash/maphash"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
)

const (
	prompt = 2 * time.Second        // an input's own lines mostly come within this
	reach  = 15 * time.Second       // a later line is never put down to the input
	apart  = 400 * time.Millisecond // a line that comes again after this is not of the same burst
)

// These bound a Log's memory.
const (
	mostWindows = 500
	mostEntries = 300 // in one window
	mostKinds   = 10000
	longestLine = 2000
)

// A Log holds what followed each input, and learns what the game writes when
// it is left alone. It is safe for concurrent use.
type Log struct {
	mu      sync.Mutex
	rules   gamelog.Rules
	seed    maphash.Seed
	windows []*window // by mark
	kinds   map[kindKey]*kind
	older   map[kindKey]*kind
	shapes  map[string]string // patterns, by shapeOf
}

// A window lasts from an input or a launch to the next.
type window struct {
	mark    event.Mark
	at      time.Time
	launch  bool
	entries []entry
}

// An entry is the first line of its kind in a window.
type entry struct {
	event.Line
	kind    *kind
	worth   worth
	refusal bool
}

type kindKey struct{ pattern, rpc, state string }

// A kind is the lines that differ only in their values.
type kind struct {
	sample   event.Line
	families []uint64 // shared with the kinds that differ in one word

	window *window       // where it last showed
	last   time.Time     // when its latest burst began
	gap    time.Duration // between that and the one before
	inputs int           // how many it has followed

	repeats  int        // how often it came again with no input between, or kept its own time
	unasked  int        // the inputs long after which it came
	lastLate event.Mark // the latest of those
	launched bool       // it followed a launch
}

// New returns an empty log of a game that logs by the rules.
func New(rules gamelog.Rules) *Log {
	return &Log{rules: rules, seed: maphash.MakeSeed(), kinds: map[kindKey]*kind{}}
}

// SetRules changes the rules, for the lines so far too.
func (l *Log) SetRules(rules gamelog.Rules) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if reflect.DeepEqual(l.rules, rules) {
		return
	}
	l.rules = rules
	for _, w := range l.windows {
		for i, e := range w.entries {
			w.entries[i] = entry{Line: rules.Classify(e.Line), kind: e.kind}
		}
	}
	known := l.known()
	l.kinds, l.older = map[kindKey]*kind{}, nil
	for _, k := range known {
		k.sample = rules.Classify(k.sample)
		if key := l.keyOf(k.sample); l.kinds[key] == nil || k.repeats > l.kinds[key].repeats {
			l.kinds[key] = k
		}
	}
}

// Input notes that an input is about to be given, under the mark made for it.
func (l *Log) Input(mark event.Mark, at time.Time) { l.open(&window{mark: mark, at: at}) }

// Launch is Input for a launch.
func (l *Log) Launch(mark event.Mark, at time.Time) {
	l.open(&window{mark: mark, at: at, launch: true})
}

func (l *Log) open(w *window) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.windows) > 0 && w.mark <= l.windows[len(l.windows)-1].mark {
		l.windows = nil // the marks are those of a new feed
	}
	if len(l.windows) == mostWindows {
		l.windows = slices.Delete(l.windows, 0, 1)
	}
	l.windows = append(l.windows, w)
}

// Add takes the next line. It is quick enough for a [gamelog.Listener].
func (l *Log) Add(line event.Line) {
	line.Shown = cmp.Or(line.Shown, line.Text)
	if line.Echo || len(line.Text) > longestLine {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if line = l.rules.Classify(line); line.Ignored {
		return
	}
	w := l.windowOf(line.Mark)
	if w == nil {
		w = &window{mark: line.Mark, at: line.At, launch: true}
		l.windows = slices.Insert(l.windows, 0, w)
	}
	k := l.kindOf(line)
	if k.show(w, line.At) && (line.At.Sub(w.at) <= reach || w.launch) && k.repeats == 0 &&
		(len(w.entries) < mostEntries || line.RPC+line.State != "" && len(w.entries) < 2*mostEntries) {
		w.entries = append(w.entries, entry{Line: line, kind: k})
	}
}

// windowOf returns the window in which a mark falls, or nil.
func (l *Log) windowOf(mark event.Mark) *window {
	for _, w := range slices.Backward(l.windows) {
		if w.mark <= mark {
			return w
		}
	}
	return nil
}

// keyOf spares a flood the cost of [whole]: lines of one shape share a pattern that holds no digit.
func (l *Log) keyOf(line event.Line) kindKey {
	shape := shapeOf(line.Shown)
	pattern, ok := l.shapes[shape]
	if !ok {
		if pattern = whole(line.Shown); !strings.ContainsAny(pattern, "0123456789") {
			if l.shapes == nil || len(l.shapes) >= mostKinds {
				l.shapes = map[string]string{}
			}
			l.shapes[shape] = pattern
		}
	}
	return kindKey{pattern, line.RPC, line.State}
}

// shapeOf makes all digits alike, but for a leading zero, which may tell of hexadecimal.
func shapeOf(text string) string {
	shape := []byte(text)
	for i, c := range shape {
		if c > '0' && c <= '9' || c == '0' && i > 0 && isWord(text[i-1]) {
			shape[i] = '1'
		}
	}
	return string(shape)
}

// kindOf forgets the kinds that have not shown for long, if there are too many.
func (l *Log) kindOf(line event.Line) *kind {
	key := l.keyOf(line)
	k := l.kinds[key]
	if k != nil {
		return k
	}
	if k = l.older[key]; k == nil {
		k = &kind{sample: line, families: familiesOf(l.seed, wordsOf(line.Shown))}
	}
	delete(l.older, key)
	if len(l.kinds) >= mostKinds {
		l.kinds, l.older = map[kindKey]*kind{}, l.kinds
	}
	l.kinds[key] = k
	return k
}

func (l *Log) known() []*kind {
	all := make([]*kind, 0, len(l.kinds)+len(l.older))
	for _, kinds := range []map[kindKey]*kind{l.older, l.kinds} {
		for _, k := range kinds {
			all = append(all, k)
		}
	}
	return all
}

// idle reports whether the game writes the kind by itself. The window's own
// line is no evidence of that, however late it was.
func (k *kind) idle(w *window) bool {
	return k.repeats > 0 || k.unasked > 1 || k.unasked == 1 && (w == nil || k.lastLate != w.mark)
}

// show notes a line of the kind, and reports whether it is the window's first.
func (k *kind) show(w *window, at time.Time) bool {
	gap, after := at.Sub(k.last), at.Sub(w.at)
	if k.window == w {
		if gap >= apart {
			k.repeats, k.last, k.gap = k.repeats+1, at, gap
		}
		return false
	}
	// Inputs may come too thick for a line to show twice between them. It is
	// known then by keeping its beat, while its distance from them changes.
	if k.window != nil {
		if (gap-k.gap).Abs() < gap/50 && (after-k.last.Sub(k.window.at)).Abs() > apart/4 {
			k.repeats++
		}
		k.gap = gap
	}
	k.window, k.last = w, at
	if w.launch {
		k.launched = true
	} else if k.inputs++; after > prompt {
		k.unasked, k.lastLate = k.unasked+1, w.mark
		if after > reach { // too late to be even this input's
			k.unasked++
		}
	}
	return true
}
