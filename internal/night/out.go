package night

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/record"
	"midwatch/internal/report"
)

// PrepareOut finds a folder that cannot be written now, and not at the night's end.
func PrepareOut(out string) error {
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

// ClearOut removes an earlier run's views from out, so that they cannot pass
// for those of a run that is refused or killed.
func ClearOut(out string) error {
	for _, format := range report.Formats() {
		path := filepath.Join(out, format.File)
		if info, err := os.Lstat(path); err != nil || format.File == "" || info.IsDir() {
			continue
		}
		if err := os.Remove(path); err != nil {
			return fmt.Errorf("--out needs a folder that can be written: %w", err)
		}
	}
	return nil
}

// publish copies a run's evidence from dir to out, and writes its views there. It removes nothing.
func publish(run event.Run, dir, out string) error {
	if out == "" {
		return nil
	}
	folder, source := &record.Folder{Dir: out}, os.DirFS(dir)
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(entry.Name(), "."); {
		case err != nil:
			return err
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(folder.Dir, name), 0o750)
		case hidden || slices.ContainsFunc(report.Formats(), func(f report.Format) bool { return f.File == name }):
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
	return errors.Join(err, report.WriteFiles(folder, run))
}
