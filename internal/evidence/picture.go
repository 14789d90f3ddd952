package evidence

import (
	"bytes"
	"image"
	"image/png"
	"sync"
	"sync/atomic"
)

// mostCopies bounds the frames that wait to be encoded, at 8 MB each at 1080p.
const mostCopies = 2

// A darkroom encodes pictures in the background, since one at 1080p takes as
// long as a whole step.
type darkroom struct {
	jobs    chan job
	copies  chan struct{} // one for each frame held; running out slows the caller down
	largest atomic.Int64  // of the files so far: what is booked for the next
	pending sync.WaitGroup
	done    chan struct{}

	scratch png.EncoderBuffer
}

type job struct {
	name   string
	frame  *image.RGBA
	kind   kind
	share  share
	booked int64
}

// Picture keeps a copy of the frame, and returns its path under the run's
// folder, or "" if there is no room for it. The file is written a moment later,
// which can still fail: a view checks that it exists.
func (l *Locker) Picture(cycle int, label string, worth Worth, frame *image.RGBA) string {
	d := &l.pictures
	j := job{kind: snapshots, share: routineShare, booked: d.largest.Load()}
	switch {
	case worth == Trouble:
		j.kind, j.share = troublePictures, troubleShare
		l.log.flush(Trouble)
	case l.firstOf(label):
		j.share = firstShare
	}
	if err := l.room.take(j.booked, j.share); err != nil {
		l.losses.add(j.kind, 1, err)
		return ""
	}
	d.copies <- struct{}{}
	j.name, j.frame = l.nextName(cycle, label)+".png", &image.RGBA{Pix: bytes.Clone(frame.Pix), Stride: frame.Stride, Rect: frame.Rect}
	d.pending.Add(1)
	d.jobs <- j
	return j.name
}

// Settle returns once the pictures so far are in their files. No [Locker.Picture] may be called meanwhile.
func (l *Locker) Settle() { l.pictures.pending.Wait() }

func (d *darkroom) start(l *Locker) {
	d.jobs, d.copies, d.done = make(chan job, mostCopies), make(chan struct{}, mostCopies), make(chan struct{})
	go func() {
		defer close(d.done)
		encoder := png.Encoder{CompressionLevel: png.BestSpeed, BufferPool: d}
		var file bytes.Buffer
		for j := range d.jobs {
			file.Reset()
			err := encoder.Encode(&file, j.frame)
			d.largest.Store(max(d.largest.Load(), int64(file.Len())))
			<-d.copies
			l.room.free(j.booked)
			if err == nil {
				err = l.store(j.name, file.Bytes(), j.share)
			}
			l.losses.add(j.kind, 1, err)
			d.pending.Done()
		}
	}()
}

// Get and Put let the one encoder reuse its compressor, which takes a megabyte.
func (d *darkroom) Get() *png.EncoderBuffer { return &d.scratch }
func (d *darkroom) Put(*png.EncoderBuffer)  {}

func (d *darkroom) finish() {
	close(d.jobs)
	<-d.done
}
