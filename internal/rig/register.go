package rig

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	// guardWait is several times what another run needs to end stubborn orphans.
	guardWait = 30 * time.Second
	guardPoll = 5 * time.Millisecond
)

// A register is the folder in which all of a user's runs on this host keep a
// note and a lock, whatever their data folders.
type register string

func openRegister() (register, error) {
	dir := filepath.Join(os.TempDir(), "midwatch-runs") // on Windows, the user's own
	if runtime.GOOS != "windows" {
		// Not by TMPDIR or HOME, which differ between a shell and a service.
		dir = fmt.Sprintf("/tmp/midwatch-runs-%d", os.Geteuid())
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("cannot make the folder for the locks of runs: %w", err)
	}
	// A note names files to remove, so nobody else may be able to write one.
	if info, err := os.Lstat(dir); err != nil || !isPrivate(info) {
		return "", fmt.Errorf("%s, which holds the locks of runs, is not a private folder of this user: remove it", dir)
	}
	return register(dir), nil
}

// guard runs change while no other run reads or changes the register.
func (r register) guard(ctx context.Context, change func() error) error {
	ctx, cancel := context.WithTimeout(ctx, guardWait)
	defer cancel()
	lock := flock.New(filepath.Join(string(r), "guard"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, guardPoll); err != nil {
		return fmt.Errorf("cannot lock %s: %w; look for a midwatch that is suspended", lock.Path(), err)
	}
	return change()
}

// The note is apart from the lock because Windows lets nobody read a locked file.
func (r register) note(l *lease) string { return filepath.Join(string(r), string(l.mark())+".json") }
func (r register) lock(l *lease) string { return filepath.Join(string(r), string(l.mark())+".lock") }

// leases reads the notes. One that is cut short is of a run that was killed
// before it had started anything.
func (r register) leases() (all []*lease) {
	files, _ := os.ReadDir(string(r))
	for _, file := range files {
		if filepath.Ext(file.Name()) != ".json" {
			continue
		}
		data, _ := os.ReadFile(filepath.Join(string(r), file.Name()))
		if l := new(lease); json.Unmarshal(data, l) == nil && strings.HasPrefix(filepath.Base(l.Scratch), l.scratchPrefix()) {
			all = append(all, l)
		}
	}
	return all
}

// isLive errs toward yes.
func (r register) isLive(l *lease) bool {
	lock := flock.New(r.lock(l))
	defer lock.Close()
	free, _ := lock.TryLock()
	return !free
}

func (r register) enter(l *lease) error {
	l.lock = flock.New(r.lock(l))
	free, err := l.lock.TryLock()
	if err != nil {
		return err
	}
	if !free {
		return fmt.Errorf("run %s is still going: wait for it, or end it", l.Key)
	}
	data, err := json.Marshal(l)
	if err == nil {
		err = os.WriteFile(r.note(l), data, 0o600)
	}
	if err != nil {
		return errors.Join(err, l.lock.Close())
	}
	return nil
}

// strike removes a lease that nobody holds. Files that stay are a dead run's.
func (r register) strike(l *lease) {
	_ = os.Remove(r.note(l))
	_ = os.Remove(r.lock(l))
}
