package worker

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"midwatch/internal/event"
)

// A sweeper finds the evidence in a lane's folder that no letter encloses yet.
type sweeper struct {
	dir    string
	listed map[string]bool // the finished files that a letter encloses, while they are on the disk
}

// sweep returns the new files. The log of cycle open may still grow, and is among them only if asked for.
func (s *sweeper) sweep(open int, withLog bool) (files []enclosure) {
	busy := event.Cycle{N: open}.Dir()
	listed := map[string]bool{}
	_ = fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || strings.HasSuffix(name, ".part") {
			return nil //nolint:nilerr // a folder that cannot be read must not hide the others
		}
		if entry.IsDir() {
			if !strings.HasPrefix(name+"/", busy+"/") {
				_ = os.Remove(filepath.Join(s.dir, name)) // only if all in it has been sent
			}
			return nil
		}
		growing := path.Dir(name) == busy && path.Ext(name) == ".log"
		listed[name] = !growing
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && !s.listed[name] && (withLog || !growing) {
			files = append(files, enclosure{Path: name, Size: info.Size(), Growing: growing})
		}
		return nil
	})
	s.listed = listed
	return files
}
