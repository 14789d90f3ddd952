package gamelog

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"midwatch/internal/device"
)

// A disk is where log files lie: on this host, or on the device.
type disk interface {
	// visit begins one look at the files, whose calls end with the context.
	visit(ctx context.Context)
	stat(path string) (facts, error)
	list(folder string) ([]string, error)
	open(path string) (handle, error)
	// holdsOpen reports whether a file can still be read after it has been renamed or deleted.
	holdsOpen() bool
}

// A handle is an open file.
type handle interface {
	io.ReaderAt
	io.Closer
	stat() (facts, error)
	layTripwire() tripwire
}

type hostDisk struct{}

func (hostDisk) visit(context.Context) {}
func (hostDisk) holdsOpen() bool       { return true }

func (hostDisk) stat(path string) (facts, error) { return hostFacts(os.Stat(path)) }

func (hostDisk) list(folder string) (names []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// open leaves the file's writer free to rename or delete it. On Windows os.Open
// does not, and opening within a root does.
func (hostDisk) open(path string) (handle, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	f, err := os.OpenInRoot(filepath.Split(path))
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		failure.Path = path
	}
	return hostFile{f}, err
}

type hostFile struct{ *os.File }

func (f hostFile) stat() (facts, error)  { return hostFacts(f.Stat()) }
func (f hostFile) layTripwire() tripwire { return layTripwire(f.File) }

func hostFacts(info fs.FileInfo, err error) (facts, error) {
	if err != nil {
		return facts{}, err
	}
	return facts{FileInfo: device.FileInfo{Type: info.Mode().Type(), Size: info.Size(), Modified: info.ModTime()}, host: info}, nil
}

// facts describe a file on either kind of disk.
type facts struct {
	device.FileInfo
	host fs.FileInfo // nil unless it is on this host
}

func (f facts) sameFile(other facts) bool {
	if f.host != nil {
		return os.SameFile(f.host, other.host)
	}
	return f.ID == other.ID
}
