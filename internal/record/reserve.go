package record

import (
	"crypto/rand"
	"errors"
	"io"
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
	f, err := os.Create(string(r))
	if err != nil {
		return
	}
	defer f.Close()
	slice := make([]byte, reserveSlice)
	_, _ = rand.Read(slice) // zeros take no space on a disk that compresses
	for size := int64(0); size < reserveSize; size += reserveSlice {
		if _, err := f.Write(slice); err != nil {
			_ = f.Truncate(size / 2)
			return
		}
	}
}

// give frees a slice, and reports whether there was one.
func (r reserve) give() bool {
	info, err := os.Stat(string(r))
	return err == nil && info.Size() > 0 && os.Truncate(string(r), max(0, info.Size()-reserveSlice)) == nil
}

// spend repeats a file operation that fails, for as long as space can be
// freed. It does not ask why: systems have many names for a full disk.
func (r reserve) spend(try func() error) error {
	for {
		if err := try(); err == nil || !r.give() {
			return err
		}
	}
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

// outOfSpace reports whether SQLite may have failed for want of space. It
// calls a quota, or a full disk under its shared memory, an I/O error.
func outOfSpace(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && (e.Code()&0xff == sqlite3.SQLITE_FULL || e.Code()&0xff == sqlite3.SQLITE_IOERR)
}
