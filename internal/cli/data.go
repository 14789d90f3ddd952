package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/rig"
)

// An archive is a data folder, and the name that a suite has in it.
type archive struct {
	data  string
	suite string // empty for any
}

// locate returns the archive of the suite that the arguments name, given --data.
func locate(data string, args []string) archive {
	dir, file := suitePath(args), ""
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		if dir, file = filepath.Split(dir); file == "suite.yaml" || file == "suite.yml" {
			file = ""
		}
	}
	data = cmp.Or(data, os.Getenv("MIDWATCH_DATA"), filepath.Join(dir, ".midwatch"))
	// A relative name still holds when the two folders are moved together.
	path := filepath.Join(rig.RealPath(dir), file)
	relative, _ := filepath.Rel(rig.RealPath(data), path)
	return archive{data, cmp.Or(relative, path)}
}

// locateOrDemo is [locate] for a command that may mean the demo, whose suite is in a new folder each time.
func locateOrDemo(data string, demo bool, args []string) (archive, error) {
	if !demo {
		return locate(data, args), nil
	}
	if data = cmp.Or(data, os.Getenv("MIDWATCH_DATA")); data == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return archive{}, fmt.Errorf("%w; choose a folder for the results with --data", err)
		}
		data = filepath.Join(cache, "midwatch", "demo")
	}
	return archive{data, "midwatch demo"}, nil
}

// runAt returns the data folder and the id of the run that a path lies in, if it lies in one.
func runAt(path string) (data, id string, found bool) {
	for dir := rig.RealPath(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if runs := filepath.Dir(dir); filepath.Base(runs) == "runs" && record.Exists(filepath.Dir(runs)) {
			return filepath.Dir(runs), filepath.Base(dir), true
		}
	}
	return "", "", false
}

// read calls use with the record, which it never creates. If there is none, the error is [record.ErrNoRun].
func (a archive) read(ctx context.Context, use func(context.Context, *record.Store) error) error {
	if !record.Exists(a.data) {
		return record.ErrNoRun
	}
	ctx, cancel := errand(ctx)
	defer cancel()
	store, err := record.Open(ctx, a.data)
	if err != nil {
		return err
	}
	defer store.Close()
	return use(ctx, store)
}

// run reads the run with an id or, without one, the suite's latest.
func (a archive) run(ctx context.Context, id string) (run event.Run, folder *record.Folder, err error) {
	err = a.read(ctx, func(ctx context.Context, store *record.Store) error {
		found, err := store.Latest(ctx, a.suite, id)
		if found == "" {
			return cmp.Or(err, record.ErrNoRun)
		}
		folder = store.Folder(found)
		run, err = store.Load(ctx, found)
		return err
	})
	switch {
	case !errors.Is(err, record.ErrNoRun):
	case id == "":
		err = fmt.Errorf("%s holds no run of this suite; run it first, or check --data or --demo (a copied run's folder has no record)", a.data)
	default:
		err = fmt.Errorf("%s holds no run %s; check the id, and --data or --demo", a.data, id)
	}
	return run, folder, err
}
