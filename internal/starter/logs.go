package starter

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/lazy"
)

// mostFiles bounds the logs that a new suite follows.
const mostFiles = 4

var (
	logName = lazy.Regexp(`(?i)\.log$|(?:^|[_.-])log\.txt$`)
	oldLog  = lazy.Regexp(`(?i)-prev\.log$|-backup-|^godot.*\d`)
	dated   = lazy.Regexp(`\d[\d_.:T-]{2,}\d`)
)

// places returns the globs of where games keep logs, apart from a fresh home folder.
func (t *trial) places() (globs []string) {
	roots := []string{"/sdcard/Android/data/" + t.game.Package + "/files"}
	if t.game.Package == "" {
		roots = []string{t.workDir}
		if program := programPath(t.game.Command, t.workDir); program != "" {
			roots = append(roots, filepath.Dir(program))
		}
	}
	for _, root := range roots {
		for _, glob := range []string{"*.log", "*log.txt", "[Ll]ogs/*", "*/Saved/Logs/*.log", "UnrealGame/*/*/Saved/Logs/*.log"} {
			globs = append(globs, filepath.ToSlash(root)+"/"+glob)
		}
	}
	return globs
}

// logFiles returns the files that may be the game's logs.
func (t *trial) logFiles(ctx context.Context, dev device.Device) map[string]device.FileInfo {
	storage, _ := dev.(device.Storage)
	files := map[string]device.FileInfo{}
	for _, glob := range t.places() {
		found, _ := gamelog.Glob(ctx, storage, glob) // a place that cannot be read is of no use to a run either
		for name, info := range found {
			files[name] = info
		}
	}
	if t.game.FreshHome {
		_ = filepath.WalkDir(t.home, func(name string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Type().IsRegular() {
				files[name] = device.FileInfo{}
			}
			return ctx.Err()
		})
	}
	return files
}

// written returns the logs that changed, with a wildcard for any date or process id in their names.
func written(before, after map[string]device.FileInfo) (globs []string) {
	for name, now := range after {
		folder, base := path.Split(filepath.ToSlash(name))
		if was, old := before[name]; (!old || was.Size != now.Size || !was.Modified.Equal(now.Modified)) && logName().MatchString(base) && !oldLog().MatchString(base) {
			globs = append(globs, folder+dated().ReplaceAllString(base, "*"))
		}
	}
	slices.Sort(globs)
	globs = slices.Compact(globs)
	return globs[:min(len(globs), mostFiles)]
}

// adds reports whether a log gave a line, while the game ran, that its output did not.
func adds(glob string, lines []event.Line) bool {
	printed := map[string]bool{}
	for _, l := range lines {
		printed[l.Text] = printed[l.Text] || !strings.Contains(filepath.ToSlash(l.Source), "/")
	}
	return slices.ContainsFunc(lines, func(l event.Line) bool {
		from, _ := path.Match(glob, filepath.ToSlash(l.Source))
		return from && !printed[l.Text]
	})
}

// asWritten returns a log's path as a suite names it.
func (t *trial) asWritten(glob string) string {
	if rest, ok := strings.CutPrefix(glob, filepath.ToSlash(t.home)+"/"); ok {
		return "~/" + rest
	}
	if t.game.Package != "" {
		return glob
	}
	return fromSuite(t.dir, filepath.FromSlash(glob))
}
