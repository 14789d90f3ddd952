package evidence

import (
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
)

// A darkroom encodes pictures in the background, since one at 1080p takes as
// long as a whole step.
type darkroom struct {
	jobs  chan job
	spare chan *image.RGBA // frames to copy into; running out slows the caller down
	done  chan struct{}
	cycle int
	count int // pictures so far in that cycle
}

type job struct {
	name  string
	frame *image.RGBA
}

func (d *darkroom) start(l *Locker) {
	const frames = 2
	d.jobs, d.spare, d.done = make(chan job, frames), make(chan *image.RGBA, frames), make(chan struct{})
	for range frames {
		d.spare <- new(image.RGBA)
	}
	go func() {
		defer close(d.done)
		encoder := png.Encoder{CompressionLevel: png.BestSpeed}
		for j := range d.jobs {
			l.note(l.develop(&encoder, j))
			d.spare <- j.frame
		}
	}()
}

func (d *darkroom) finish() {
	close(d.jobs)
	<-d.done
}

func (l *Locker) develop(encoder *png.Encoder, j job) error {
	f, err := l.create(j.name)
	if err != nil {
		return err
	}
	if err := errors.Join(encoder.Encode(f, j.frame), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}

// Picture keeps a copy of the frame, and returns its path under the run's
// folder, or "" if there is no room for it.
func (l *Locker) Picture(cycle int, label string, worth Worth, frame *image.RGBA) string {
	d := &l.pictures
	if d.cycle != cycle {
		d.cycle, d.count = cycle, 0
	}
	d.count++
	name := inCycle(cycle, fmt.Sprintf("%03d-%s.png", d.count, fileName(label)))
	dup := <-d.spare
	*dup = image.RGBA{Pix: append(dup.Pix[:0], frame.Pix...), Stride: frame.Stride, Rect: frame.Rect}
	d.jobs <- job{name, dup}
	return name
}
