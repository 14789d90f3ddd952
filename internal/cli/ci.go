package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/record"
)

// chooseFailed turns --failed-in into --case flags, which is how --resume then finds them.
func (f *runFlags) chooseFailed(cmd *cobra.Command) error {
	if f.resume || len(f.cases)+len(f.tags) > 0 {
		return errors.New("--failed-in chooses the cases of a new run; leave out --case, --tag and --resume")
	}
	where, id := *f, f.failedIn
	if id == "last" {
		id = ""
	} else if id == "" {
		return errors.New("--failed-in is empty; give a run's id or folder, or last")
	} else if dir := runFolder(id); dir != "" {
		where.data, id = filepath.Dir(filepath.Dir(dir)), filepath.Base(dir)
	}
	run, _, err := recorded(cmd.Context(), where, id)
	if err != nil {
		return fmt.Errorf("--failed-in: %w", err)
	}
	for i, cycle := range run.Attempts() {
		for _, r := range cycle.Results {
			if v := r.Verdict(); (v == event.Fail || v == event.Blocked && i < len(run.Cycles)) && !slices.Contains(f.cases, r.Case) {
				err = errors.Join(err, cmd.Flags().Set("case", r.Case))
			}
		}
	}
	if len(f.cases) == 0 {
		return fmt.Errorf("no case failed or was blocked in run %s, so there is nothing to run again", run.ID)
	}
	return err
}

// prepareOut finds a folder that cannot be written now, and not at the night's end.
func prepareOut(out string) error {
	err := os.MkdirAll(out, 0o750)
	if err == nil {
		var trial *os.File
		if trial, err = os.CreateTemp(out, ".midwatch-"); err == nil {
			err = errors.Join(trial.Close(), os.Remove(trial.Name()))
		}
	}
	if err != nil {
		return fmt.Errorf("--out needs a folder that can be written: %w", err)
	}
	return nil
}

// publish copies a run's evidence from dir to out, and writes its views there. It removes nothing.
func publish(run event.Run, dir, out string) error {
	if out == "" {
		return nil
	}
	folder, source := &record.Folder{Dir: realPath(out)}, os.DirFS(dir)
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
			return err
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(folder.Dir, name), 0o750)
		case hidden || slices.ContainsFunc(views, func(v view) bool { return v.file == name }):
			return nil
		}
		return folder.WriteFile(name, func(w io.Writer) error {
			file, err := source.Open(name)
			if err != nil {
				return err
			}
			_, err = io.Copy(w, file)
			return errors.Join(err, file.Close())
		})
	})
	return errors.Join(err, writeViews(folder, run))
}
