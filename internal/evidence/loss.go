package evidence

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// A kind is a sort of evidence, named as a report counts it.
type kind string

const (
	snapshots       kind = "snapshots"
	troublePictures kind = "pictures of trouble"
	filmFrames      kind = "film frames"
	logLines        kind = "log lines"
)

// losses counts what was not kept, by kind and cause.
type losses struct {
	mu  sync.Mutex
	all []loss
}

type loss struct {
	kind  kind
	root  string // the cause without a file's name, so that a night of one fault is one entry
	first error
	count int
}

func (l *losses) add(k kind, count int, cause error) {
	if cause == nil || count == 0 {
		return
	}
	root := cause
	for errors.Unwrap(root) != nil {
		root = errors.Unwrap(root)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.all, func(known loss) bool { return known.kind == k && known.root == root.Error() })
	if i < 0 {
		i, l.all = len(l.all), append(l.all, loss{kind: k, root: root.Error(), first: cause})
	}
	l.all[i].count += count
}

func (l *losses) report() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var errs []error
	for _, lost := range l.all {
		errs = append(errs, fmt.Errorf("could not keep %d of the %s: %w", lost.count, lost.kind, lost.first))
	}
	return errors.Join(errs...)
}
