package record

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"midwatch/internal/event"
)

// A Retention says which runs keep their evidence: any that meets either condition.
type Retention struct {
	Since  time.Time // those that ended from then on; zero means none
	Latest int       // so many of each platform and device
}

// Pruned tells what was deleted of an old run.
type Pruned struct {
	Run    string `json:"run"`
	Files  int    `json:"files"`
	Bytes  int64  `json:"bytes"`
	Spared string `json:"spared,omitempty"` // why it was left alone
}

// Prune deletes the pictures, films and logs of a suite's old runs or, if dry,
// only counts them. Despite an error, it returns what it did.
func (s *Store) Prune(ctx context.Context, suite string, keep Retention, dry bool) (done []Pruned, err error) {
	old, err := s.oldRuns(ctx, suite, keep)
	if err != nil {
		return nil, fmt.Errorf("cannot read the record in %s: %w", s.dir, err)
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, p := range old {
		if p.Spared == "" {
			if failed := s.pruneRun(ctx, root, &p, dry); failed != nil {
				err = errors.Join(err, fmt.Errorf("cannot prune run %s: %w", p.Run, failed))
			}
		}
		if p.Files > 0 || p.Spared != "" {
			done = append(done, p)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return done, errors.Join(err, ctx.Err())
}

// oldRuns leaves out a run on several devices while it is among the latest of any.
func (s *Store) oldRuns(ctx context.Context, suite string, keep Retention) (old []Pruned, err error) {
	rows, err := s.db.QueryContext(ctx, `WITH placed AS (
			SELECT coalesce(parent, id) AS whole, row_number() OVER (PARTITION BY platform, device ORDER BY runs.n DESC) AS place
			FROM runs JOIN orders USING (id) LEFT JOIN lanes USING (id)
			WHERE document ->> 'Suite' = ?1 AND id NOT IN (SELECT parent FROM lanes JOIN runs USING (id)))
		SELECT id, finished FROM runs JOIN orders USING (id)
		WHERE id IN (SELECT whole FROM placed GROUP BY whole HAVING min(place) > ?2)
			AND (?3 IS NULL OR coalesce(ended, started) < ?3) ORDER BY runs.n`, suite, keep.Latest, instant(keep.Since))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var (
			p        Pruned
			finished bool
		)
		if err := rows.Scan(&p.Run, &finished); err != nil {
			return nil, err
		}
		if !finished {
			p.Spared = "it is running, or can be resumed"
		}
		old = append(old, p)
	}
	return old, rows.Err()
}

var inLane = regexp.MustCompile("^" + event.LaneDir("[^/]+/"))

func (s *Store) pruneRun(ctx context.Context, root *os.Root, p *Pruned, dry bool) error {
	dir := path.Join("runs", p.Run)
	if info, err := root.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	} else if !info.IsDir() {
		p.Spared = "its folder is a link"
		return nil
	}
	lock := flock.New(path.Join(s.Dir(p.Run), ".lock"))
	defer lock.Close()
	if held, err := lock.TryLock(); err != nil {
		return err
	} else if !held {
		p.Spared = "it is in use"
		return nil
	}
	var folders []string
	err := fs.WalkDir(root.FS(), dir, func(name string, entry fs.DirEntry, err error) error {
		within := inLane.ReplaceAllString(strings.TrimPrefix(name, dir+"/"), "")
		switch {
		case err != nil || ctx.Err() != nil || !strings.HasPrefix(within, "cycle-"):
			return errors.Join(err, ctx.Err())
		case entry.IsDir():
			folders = append(folders, name)
			return nil
		case !entry.Type().IsRegular() || path.Dir(within) == "." || !slices.Contains([]string{".png", ".jpg", ".log", ".part"}, path.Ext(name)):
			return nil
		}
		info, err := entry.Info()
		if err == nil && !dry {
			err = root.Remove(name)
		}
		if err == nil {
			p.Files, p.Bytes = p.Files+1, p.Bytes+info.Size()
		}
		return err
	})
	for _, folder := range slices.Backward(folders) {
		if !dry {
			_ = root.Remove(folder) // one that holds anything else stays
		}
	}
	return err
}
