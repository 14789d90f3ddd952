package device

import (
	"context"
	"io/fs"
	"time"
)

// A Storage is a device whose files are not this host's. Its paths have forward
// slashes, and its methods may be called from any goroutine.
type Storage interface {
	// Stat tells [fs.ErrNotExist] from [fs.ErrPermission].
	Stat(ctx context.Context, path string) (FileInfo, error)
	// List returns the names in a folder.
	List(ctx context.Context, folder string) ([]string, error)
	// ReadAt returns n bytes of a file, or fewer at its end.
	ReadAt(ctx context.Context, path string, offset, n int64) ([]byte, error)
}

// A FileInfo describes a file of a [Storage].
type FileInfo struct {
	ID       uint64 // stays the same when the file is renamed
	Type     fs.FileMode
	Size     int64
	Modified time.Time // by this host's clock, to a second
}
