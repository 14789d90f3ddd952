package gamelog

import (
	"os"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// A tripwire tells whether a file has been emptied since the wire was laid, even
// if the same bytes have been written again; sizes and times cannot. It is a
// private mapping of the file's first page with a word written over it. The
// file never sees that word, and truncation discards the page.
type tripwire []byte

const wireWord = "\x00midwatch\xffwire\x00"

// layTripwire returns nil if the file system cannot map the file.
func layTripwire(f *os.File) tripwire {
	page, err := unix.Mmap(int(f.Fd()), 0, len(wireWord), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE)
	if err != nil {
		return nil
	}
	unlessEmptied(func() { copy(page, wireWord) })
	return page
}

func (w tripwire) tripped() bool {
	intact := w == nil
	unlessEmptied(func() { intact = intact || string(w) == wireWord })
	return !intact
}

func (w tripwire) remove() {
	if w != nil {
		_ = unix.Munmap(w) // fails only for memory that is not a mapping
	}
}

// unlessEmptied abandons touch at the fault that the page of an empty file raises.
func unlessEmptied(touch func()) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	touch()
}
