package gamelog

import (
	"bytes"
	"errors"
	"io"
)

const (
	// headSize of a file's start is kept to know its copies by. It reaches past
	// the banner that every run of a game prints alike.
	headSize = 32 << 10

	// tailSize of the bytes before the offset are kept to notice a rewrite.
	tailSize = 4 << 10

	blockSize = 64 << 10
)

// A content is what has been seen of a file since it was last empty.
type content struct {
	origin     string // the path at which it was first written
	size       int64
	head, tail []byte
}

func (c *content) add(data []byte) {
	c.size += int64(len(data))
	c.head = append(c.head, data[:min(len(data), headSize-len(c.head))]...)
	c.tail = append(c.tail, last(data, tailSize)...)
	c.tail = c.tail[:copy(c.tail, last(c.tail, tailSize))]
}

func last(data []byte, n int) []byte { return data[max(0, len(data)-n):] }

func (c *content) encoding() encoding {
	enc, _ := sniff(c.head)
	return enc
}

// midLine reports whether the content stops inside a line.
func (c *content) midLine() bool {
	enc := c.encoding()
	onlyMark := c.size == int64(len(enc)) || string(c.head) == "\uFEFF"
	return !onlyMark && !enc.endsLine(c.tail)
}

// A file is an open log, followed under whatever name it is given.
type file struct {
	handle  handle
	path    string // where a pattern last found it
	matched bool   // a pattern still does
	info    facts  // as of the last look
	end     int64  // where its text stopped at the last look
	wire    tripwire

	seen   content
	stream string // the name under which seen has been delivered, if it has
	skip   bool   // the line under way is not to be delivered
	doubt  *doubt // set while seen may be a copy
}

func openFile(d disk, path string) (*file, error) {
	handle, err := d.open(path)
	if err != nil {
		return nil, err
	}
	info, err := handle.stat()
	if err != nil {
		handle.Close()
		return nil, err
	}
	return &file{handle: handle, path: path, matched: true, info: info, seen: content{origin: path}}, nil
}

func (f *file) close() {
	f.wire.remove()
	f.handle.Close()
}

// readAt returns up to n bytes; fewer if the file has become shorter.
func (f *file) readAt(offset, n int64) ([]byte, error) {
	data := make([]byte, n)
	got, err := f.handle.ReadAt(data, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:got], err
}

// look refreshes info and end. The end leaves out half a UTF-16 code unit, and
// NUL padding, which a writer that allocates ahead will yet write over.
func (f *file) look() error {
	info, err := f.handle.stat()
	if err != nil {
		return err
	}
	f.info, f.end = info, info.Size
	if f.end == f.seen.size || f.end == 0 {
		return nil
	}
	if f.wire == nil && f.seen.size == 0 {
		f.wire = f.handle.layTripwire()
	}
	for n := int64(2); f.end > 0; n = blockSize {
		from := max(0, f.end-n)
		data, err := f.readAt(from, f.end-from)
		if err != nil {
			return err
		}
		if f.end = from + int64(len(bytes.TrimRight(data, "\x00"))); f.end > from {
			break
		}
	}
	start, err := f.readAt(0, 2)
	enc, known := sniff(start)
	switch {
	case !known:
		f.end = 0
	case enc != utf8:
		f.end = min(f.end+1, info.Size) &^ 1
	}
	return err
}

// holds reports whether the file has the two ends of c, each in its place.
func (f *file) holds(c *content) (bool, error) {
	start := c.head[:min(len(c.head), tailSize)]
	head, err := f.readAt(0, int64(len(start)))
	if err != nil || !bytes.Equal(head, start) {
		return false, err
	}
	tail, err := f.readAt(c.size-int64(len(c.tail)), int64(len(c.tail)))
	return bytes.Equal(tail, c.tail), err
}

// join takes the first size bytes as seen, without delivering them or the rest
// of a line that they leave unfinished.
func (f *file) join(size int64) error {
	head, err := f.readAt(0, min(size, headSize))
	if err != nil {
		return err
	}
	tail, err := f.readAt(max(0, size-tailSize), min(size, tailSize))
	if err != nil {
		return err
	}
	if int64(len(head)) < min(size, headSize) || int64(len(tail)) < min(size, tailSize) {
		return errChanged
	}
	f.seen = content{origin: f.seen.origin, size: size, head: head, tail: tail}
	f.skip, f.stream = f.seen.midLine(), ""
	return nil
}

// errChanged means that a file was truncated while it was being read. The next
// look at it finds that out and acts on it.
var errChanged = errors.New("the file changed while it was being read")

// next returns the next block before end. The tail is read again in the same
// call, so that the middle of a rewritten file is never taken for more text.
func (f *file) next() ([]byte, error) {
	tail := int64(len(f.seen.tail))
	data, err := f.readAt(f.seen.size-tail, tail+min(f.end-f.seen.size, blockSize))
	if err != nil {
		return nil, err
	}
	data, same := bytes.CutPrefix(data, f.seen.tail)
	if !same || len(data) == 0 || f.wire.tripped() {
		return nil, errChanged
	}
	return data, nil
}

// forget makes the file one of which nothing has been seen.
func (f *file) forget() {
	f.wire.remove()
	*f = file{handle: f.handle, path: f.path, matched: f.matched, info: f.info, seen: content{origin: f.path}}
}
