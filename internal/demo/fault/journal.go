package fault

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A Deed is a kind of [Entry].
type Deed string

// The deeds, with what an entry's name is for each.
const (
	Launched Deed = "launched" // the run
	Struck   Deed = "struck"   // the site
	Called   Deed = "called"   // the call, which the game did make
	Replied  Deed = "replied"  // the call, whose reply the game did log
	Entered  Deed = "entered"  // the state, which the game did log
)

// An Entry is one thing that really happened.
type Entry struct {
	Launch int // counts from 1 in each cycle
	Deed   Deed
	Name   string
	Text   string `json:",omitempty"` // as logged
	Kind   Kind   `json:",omitempty"`
}

// A Journal is a folder with a plan, and a file of entries for each cycle.
type Journal string

func (j Journal) planFile() string { return filepath.Join(string(j), "plan.json") }

func (j Journal) file(cycle int) string {
	return filepath.Join(string(j), fmt.Sprintf("cycle-%04d.jsonl", cycle))
}

// SetPlan leaves the plan where each launch will find it.
func (j Journal) SetPlan(p Plan) error {
	text, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return os.WriteFile(j.planFile(), text, 0o666)
}

// Plan returns what [Journal.SetPlan] left.
func (j Journal) Plan() (p Plan, err error) {
	text, err := os.ReadFile(j.planFile())
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	return p, err
}

// Read returns a cycle's entries, of which there are none before its first launch.
func (j Journal) Read(cycle int) ([]Entry, error) {
	text, err := os.ReadFile(j.file(cycle))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []Entry
	for line := range bytes.Lines(text) {
		var e Entry
		if err := json.Unmarshal(line, &e); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", j.file(cycle), len(entries)+1, err)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// Launch opens a cycle's journal for one more launch. Of the faults, only those
// that have not struck in an earlier one are still due.
func (j Journal) Launch(run string, cycle int, faults []Fault) (*Trouble, error) {
	past, err := j.Read(cycle)
	if err != nil {
		return nil, err
	}
	t := New(faults...)
	for _, e := range past {
		if t.launch = e.Launch; e.Deed == Struck {
			t.take(e.Name)
		}
	}
	t.launch++
	if t.file, err = os.OpenFile(j.file(cycle), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666); err != nil {
		return nil, err
	}
	t.Note(Entry{Deed: Launched, Name: run})
	return t, nil
}
