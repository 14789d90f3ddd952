package event

import (
	"fmt"
	"strings"
	"time"
)

// A PartTime is how long a step or a stage of set-up took in a cycle.
type PartTime struct {
	Key  string // names it for a reader, and from run to run
	Verb string
	Took time.Duration
}

// Timed gives the times of the parts that ran in a cycle that was not abandoned.
type Timed struct{ Parts []PartTime }

// Abnormal says that a run is slower than its forecast allows. It judges nothing.
type Abnormal struct {
	Cycle  int
	Device string // its lane's key, in a merged run
	Why    string
	Steps  []string // the keys of the parts responsible, the worst first
}

// Sentence tells the whole notice.
func (a Abnormal) Sentence() string {
	text := fmt.Sprintf("In cycle %d, %s.", a.Cycle, a.Why)
	if len(a.Steps) > 0 {
		text += " The time went on " + strings.Join(a.Steps, "; ") + "."
	}
	return text
}

func (Timed) event()    {}
func (Abnormal) event() {}
