package record

import (
	"errors"
	"io"
	"math/rand/v2"
	"os"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// reserveSize holds the verdicts and the result.json of several nights.
	reserveSize = 32 << 20
	// The reserve is given up a slice at a time, since whatever filled the disk
	// would take all that the record does not use at once.
	reserveSlice = 256 << 10
)

// A reserve is the path of a file that holds disk space for the record.
type reserve string

// fill takes the space, or half of what is left on a disk that has less. A
// run is better off without a reserve than not run, so this cannot fail.
func (r reserve) fill() {
	if r.grow(reserveSize); r.size() < reserveSize {
		_ = os.Truncate(string(r), r.size()/2)
	}
}

func (r reserve) size() int64 {
	info, err := os.Stat(string(r))
	if err != nil {
		return 0
	}
	return info.Size()
}

// grow brings the reserve as near to a size as the disk allows.
func (r reserve) grow(size int64) {
	missing := size - r.size()
	if missing <= 0 {
		return
	}
	if f, err := os.OpenFile(string(r), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		// Zeros would take no space on a disk that compresses.
		_, _ = io.CopyN(f, rand.NewChaCha8([32]byte{}), missing)
		_ = f.Close()
	}
}

// spend repeats an operation that fails, freeing a slice each time, and then
// takes back what was not used. It does not ask why the operation failed:
// systems have many names for a full disk.
func (r reserve) spend(try func() error) error {
	err := try()
	if err == nil {
		return nil
	}
	size := r.size()
	defer r.grow(size)
	for err != nil && size > 0 {
		size = max(0, size-reserveSlice)
		if os.Truncate(string(r), size) != nil {
			break
		}
		err = try()
	}
	return err
}

// A spender writes to a file, drawing on the reserve.
type spender struct {
	file    io.Writer
	reserve reserve
}

func (s spender) Write(p []byte) (written int, err error) {
	err = s.reserve.spend(func() error {
		n, err := s.file.Write(p[written:])
		written += n
		return err
	})
	return written, err
}

// Unwritable reports whether a write failed for the disk or for another writer, and not for what was written.
func Unwritable(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return outOfSpace(err) || ok && e.Code()&0xff == sqlite3.SQLITE_BUSY
}

// outOfSpace reports whether SQLite may have failed for want of space. It
// calls a quota, or a full disk under its shared memory, an I/O error.
func outOfSpace(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && (e.Code()&0xff == sqlite3.SQLITE_FULL || e.Code()&0xff == sqlite3.SQLITE_IOERR)
}
