package event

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
}

func (Warned) event() {}
