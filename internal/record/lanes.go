package record

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/prose"
)

const longestKey = 80

var notInKey = regexp.MustCompile(`[^A-Za-z0-9_.@-]+`)

// LaneKey makes a device's name a file name that is safe on every system. One
// that is safe already stays as it is; any other ends in a hash, so that it stays unique.
func LaneKey(name string) string {
	key := strings.Trim(notInKey.ReplaceAllString(name, "-"), ".-")
	if prose.Reserved(key) {
		key = "_" + key
	}
	if key == name && key != "" && len(key) <= longestKey {
		return key
	}
	hash := sha256.Sum256([]byte(name))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", key[:min(len(key), longestKey-7)], hash[:3]), "-")
}

// Lane returns the journal of one device's share of the run, making it if it is new. The
// key is as [LaneKey] gives it. Lanes may be used side by side, each by one goroutine.
// They are held, closed, concluded and finished with their run.
func (j *Journal) Lane(ctx context.Context, key string) (*Journal, error) {
	if LaneKey(key) != key || j.parent != "" {
		return nil, fmt.Errorf("%.100q cannot name a device of run %s", key, j.ID)
	}
	dir := filepath.Join(j.Dir, event.LanesDir, key)
	lane := &Journal{ID: j.ID + "/" + event.LaneDir(key), Folder: Folder{dir, j.reserve}, db: j.db, parent: j.ID}
	if err := j.reserve.spend(func() error { return os.MkdirAll(dir, 0o750) }); err != nil {
		return nil, err
	}
	err := lane.commit(ctx, func(w *writer) {
		w.keep(`INSERT OR IGNORE INTO lanes (id, parent) VALUES (?, ?)`, lane.ID, j.ID)
		// As finished, since it is its run that is resumed.
		w.keep(`INSERT OR IGNORE INTO orders (id, document, finished) SELECT ?, document, 1 FROM orders WHERE id = ?`, lane.ID, j.ID)
		w.scan(&lane.run, `SELECT coalesce((SELECT n FROM runs WHERE id = ?), 0)`, lane.ID)
	})
	if err != nil {
		return nil, err
	}
	return lane, nil
}

// ErrGap says that an event came ahead of one that is not on record.
var ErrGap = errors.New("an earlier event is missing")

// Replay stores a lane's events from another host, all or none. They are
// numbered from 1, and first is the number of events[0]. Those on record already are passed over.
func (j *Journal) Replay(ctx context.Context, first uint64, events ...event.Event) error {
	return j.commit(ctx, func(w *writer) { j.replay(w, first, events) })
}

// A Numbered is an event that came from another host.
type Numbered struct {
	Lane   *Journal
	Number uint64
	Event  event.Event
}

// ReplayTogether is [Journal.Replay] for events of any of a run's lanes, with one write to the disk.
func (j *Journal) ReplayTogether(ctx context.Context, events []Numbered) error {
	return j.commit(ctx, func(w *writer) {
		for _, e := range events {
			e.Lane.replay(w, e.Number, []event.Event{e.Event})
		}
	})
}

func (j *Journal) replay(w *writer, first uint64, events []event.Event) {
	var last uint64
	if w.scan(&last, replayed, j.ID); w.err == nil && (first == 0 || first > last+1) {
		w.err = fmt.Errorf("%w: number %d of %s came after %d", ErrGap, first, j.ID, last)
	}
	if w.err != nil || last+1-first >= uint64(len(events)) {
		return
	}
	for _, e := range events[last+1-first:] {
		if e != nil { // which only takes up its number
			j.store(w, e)
		}
	}
	w.exec(`UPDATE lanes SET replayed = ? WHERE id = ?`, first+uint64(len(events))-1, j.ID)
}

// siblings selects the ids of the lanes of the run that ?1 is a lane of.
const siblings = `SELECT id FROM lanes WHERE parent = (SELECT parent FROM lanes JOIN runs USING (id) WHERE n = ?1)`

const replayed = `SELECT replayed FROM lanes WHERE id = ?`

// Replayed returns the number of the last event that [Journal.Replay] stored, or zero.
func (j *Journal) Replayed(ctx context.Context) (last uint64, err error) {
	err = j.db.QueryRowContext(ctx, replayed, j.ID).Scan(&last)
	return last, err
}

// arrive puts a lane's cycle behind all others.
func (j *Journal) arrive(w *writer, cycle int) {
	if j.parent != "" {
		w.exec(`INSERT OR REPLACE INTO arrivals (run, cycle) VALUES (?, ?)`, j.run, cycle)
	}
}

// writeNote stores a note with the run. A lane's notes are about its own device.
func (j *Journal) writeNote(w *writer, n event.Note) {
	run, key := event.SplitID(j.ID)
	if key != "" {
		n.Device = key
	}
	w.keep(`INSERT OR IGNORE INTO notes (id, kind, noted, device, cycle, detail) VALUES (?, ?, ?, ?, ?, ?)`,
		run, n.Kind, n.At.UnixMicro(), n.Device, n.Cycle, n.Detail)
}

func (r *reader) notes(run *event.Run) {
	var n event.Note
	r.each(`SELECT kind, noted, notes.device, cycle, detail FROM runs JOIN notes USING (id) WHERE runs.n = ? ORDER BY noted, notes.n`,
		func() { run.Notes = append(run.Notes, n) }, &n.Kind, (*instant)(&n.At), &n.Device, &n.Cycle, &n.Detail)
}

// loadMerged reads a run with those of its lanes that have started.
func loadMerged(ctx context.Context, tx *sql.Tx, id string) (event.Run, error) {
	r := reader{ctx: ctx, tx: tx}
	run := r.load(id)
	r.notes(&run)
	var (
		ids   []string
		lanes []event.Run
	)
	r.each(`SELECT id FROM lanes JOIN runs USING (id) WHERE parent = (SELECT id FROM runs WHERE n = ?)`, func() { ids = append(ids, id) }, &id)
	for _, id := range ids {
		lanes = append(lanes, r.load(id))
	}
	if r.err != nil || len(lanes) == 0 {
		return run, r.err
	}
	return event.Merge(run, lanes), nil
}
