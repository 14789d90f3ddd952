package gamelog

import (
	"context"
	"io"
	"path/filepath"
	"time"

	"midwatch/internal/device"
)

// readAhead is fetched on either side of what is asked for, so that the several
// reads of one look cost one or two trips to the device.
const readAhead = 4 * tailSize

// stalledLink is longer than a visit takes on a healthy link.
const stalledLink = 2 * time.Second

// A remoteDisk is a device's storage. Within a visit, it asks for nothing twice.
type remoteDisk struct {
	storage device.Storage
	ctx     context.Context // of the current visit
	found   map[uint64]*sighting
}

// A sighting is a file as one visit has seen it.
type sighting struct {
	path   string
	facts  facts
	pieces []piece
}

type piece struct {
	offset int64
	data   []byte
	last   bool // the file ended there
}

func (d *remoteDisk) visit(ctx context.Context) { d.ctx, d.found = ctx, map[uint64]*sighting{} }
func (d *remoteDisk) holdsOpen() bool           { return false }

func (d *remoteDisk) stat(path string) (facts, error) {
	path = filepath.ToSlash(path)
	info, err := d.storage.Stat(d.ctx, path)
	if err == nil {
		d.found[info.ID] = &sighting{path: path, facts: facts{FileInfo: info}}
	}
	return facts{FileInfo: info}, err
}

func (d *remoteDisk) list(folder string) ([]string, error) {
	return d.storage.List(d.ctx, filepath.ToSlash(folder))
}

func (d *remoteDisk) open(path string) (handle, error) {
	info, err := d.stat(path)
	return &remoteFile{d, info}, err
}

// A remoteFile is whichever file of a visit has its id. One that no pattern
// finds any more stays as it was last seen.
type remoteFile struct {
	disk *remoteDisk
	last facts
}

func (*remoteFile) Close() error          { return nil }
func (*remoteFile) layTripwire() tripwire { return nil }

func (f *remoteFile) stat() (facts, error) {
	if s := f.disk.found[f.last.ID]; s != nil {
		f.last = s.facts
	}
	return f.last, nil
}

func (f *remoteFile) ReadAt(p []byte, offset int64) (int, error) {
	s := f.disk.found[f.last.ID]
	if s == nil {
		return 0, errChanged
	}
	for _, piece := range s.pieces {
		if from := offset - piece.offset; from >= 0 && (piece.last || from+int64(len(p)) <= int64(len(piece.data))) {
			if n := copy(p, piece.data[min(from, int64(len(piece.data))):]); n < len(p) {
				return n, io.EOF
			}
			return len(p), nil
		}
	}
	from := max(0, offset-readAhead)
	n := offset - from + max(16*int64(len(p)), readAhead)
	data, err := f.disk.storage.ReadAt(f.disk.ctx, s.path, from, n)
	if err != nil {
		return 0, err
	}
	s.pieces = append(s.pieces[:min(len(s.pieces), 2)], piece{from, data, int64(len(data)) < n})
	return f.ReadAt(p, offset)
}
