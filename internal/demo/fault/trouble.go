package fault

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"
)

// Trouble is the faults that are due in one launch of a game.
type Trouble struct {
	due    []Fault
	launch int
	file   *os.File // nil if no journal is kept
	err    error
}

// New returns trouble of which no journal is kept.
func New(faults ...Fault) *Trouble { return &Trouble{due: slices.Clone(faults)} }

// Strike returns the fault that is due at a site, if any, and notes it first:
// the game may not live to.
func (t *Trouble) Strike(site string) Kind {
	kind := t.take(site)
	if kind != None {
		t.Note(Entry{Deed: Struck, Name: site, Kind: kind})
	}
	return kind
}

func (t *Trouble) take(site string) Kind {
	i := slices.IndexFunc(t.due, func(f Fault) bool { return f.At == site })
	if i < 0 {
		return None
	}
	kind := t.due[i].Kind
	t.due = slices.Delete(t.due, i, i+1)
	return kind
}

// Note adds an entry to the journal, in one unbuffered write.
func (t *Trouble) Note(e Entry) {
	if t.file != nil {
		e.Launch = t.launch
		t.err = cmp.Or(t.err, json.NewEncoder(t.file).Encode(e))
	}
}

// Close ends the launch's journal, and tells if any of it was lost.
func (t *Trouble) Close() error {
	if t.file == nil {
		return nil
	}
	return errors.Join(t.err, t.file.Close())
}
