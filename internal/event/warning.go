package event

import "cmp"

// A Level is how grave a log record is.
type Level string

// The levels.
const (
	InfoLevel    Level = "info"
	WarningLevel Level = "warning"
	ErrorLevel   Level = "error"
)

// A Warning is one kind of log record, over a whole run.
type Warning struct {
	ID       string // the same in every run
	Template string
	Level    Level
	Count    int // zero if it has gone
	Cycles   int // in which it showed
	Example  string
	Cases    []string // during which it showed
	First    FirstSeen
	Trend    Trend
}

// OverflowID is the id under which a level's records are counted once there are too many kinds.
func OverflowID(l Level) string { return "further-" + string(l) }

// Overflow reports whether it stands for many kinds.
func (w Warning) Overflow() bool { return w.ID == OverflowID(w.Level) }

// Compare puts the most telling first: news, then errors, then the most frequent. What has gone comes last.
func (w Warning) Compare(other Warning) int {
	rank := func(w Warning) int { return 3*trendRank[w.Trend] + levelRank[w.Level] }
	return cmp.Or(rank(w)-rank(other), other.Cycles-w.Cycles, other.Count-w.Count, cmp.Compare(w.Template, other.Template))
}

var (
	trendRank = map[Trend]int{New: -2, Rising: -1, Gone: 1}
	levelRank = map[Level]int{WarningLevel: 1, InfoLevel: 2}
)

// FirstSeen tells where a kind of record first showed.
type FirstSeen struct {
	Run, Build string
	// BeforeRecords is set if that was the first run on record, so it may be older.
	BeforeRecords bool
}

// A Trend compares a kind of record with earlier runs. It is empty if there is no news.
type Trend string

// The trends.
const (
	New    Trend = "new"
	Rising Trend = "rising"
	Gone   Trend = "gone"
)

// Warned holds the warnings of one cycle.
type Warned struct {
	Cycle int
	// Kinds have their counts in this cycle, and may leave out cases that an earlier one named.
	Kinds []Warning
}

func (Warned) event() {}
