package evidence

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math/rand"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func paint(frame *image.RGBA, grey uint8) *image.RGBA {
	draw.Draw(frame, frame.Rect, image.NewUniform(color.Gray{grey}), image.Point{}, draw.Src)
	return frame
}

// watch shows the locker 20 frames a second, all in one buffer.
func watch(l *Locker, d time.Duration, grey func(frame int) uint8) {
	frame := image.NewRGBA(image.Rect(0, 0, 16, 16))
	for i := range int(20 * d / time.Second) {
		l.See(time.Now(), paint(frame, grey(i)))
		time.Sleep(time.Second / 20)
	}
}

// screen returns each frame of a film as its name and its grey.
func screen(t *testing.T, l *Locker, film []string) (frames []string) {
	for _, name := range film {
		frame, err := jpeg.Decode(strings.NewReader(read(t, l, name)))
		check(t, err)
		frames = append(frames, fmt.Sprint(path.Base(name), " ", frame.(*image.YCbCr).Y[0]))
	}
	return frames
}

func TestAFilmIsTheLastTenSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := Open(t.TempDir(), plenty)
		if film := l.Film(1, "launch"); film != nil {
			t.Errorf("a film of nothing: %q", film)
		}
		watch(l, 25*time.Second, func(i int) uint8 { return uint8(i / 2) })
		film := l.Film(1, "crash")
		watch(l, time.Minute, func(i int) uint8 { return uint8(min(i, 100)) })
		var want []string
		for i := range 20 {
			want = append(want, fmt.Sprintf("%02d-%.1fs-before.jpg %d", i+1, 10-float64(i)/2, 150+5*i))
		}
		if got := screen(t, l, film); !slices.Equal(got, append(want, "21-0.1s-before.jpg 249")) {
			t.Errorf("the crash: %q", got)
		}
		if got := screen(t, l, l.Film(1, "freeze")); !slices.Equal(got, []string{"01-55.0s-before.jpg 100"}) {
			t.Errorf("the freeze: %q", got)
		}
		check(t, l.Close())
	})
}

func TestShortOfRoomAFilmKeepsItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := Open(t.TempDir(), 2000)
		watch(l, 5*time.Second, func(i int) uint8 { return uint8(i) })
		if got := screen(t, l, l.Film(1, "crash")); !slices.Equal(got, []string{"10-0.5s-before.jpg 90", "11-0.1s-before.jpg 98"}) {
			t.Errorf("the film is %q", got)
		}
		if err := l.Close(); !errors.Is(err, errBudget) || !strings.Contains(err.Error(), "9 of the film frames") {
			t.Errorf("Close said %v", err)
		}
	})
}

func TestShrinkTakesAnyPartOfAnyFrame(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	whole := image.NewRGBA(image.Rect(0, 0, 1500, 1500))
	var small image.RGBA
	for range 40 {
		part := paint(whole, 0).SubImage(image.Rect(random.Intn(1500), random.Intn(1500), 1500, 1500)).(*image.RGBA)
		shrink(&small, paint(part, 201))
		if want := paint(image.NewRGBA(small.Rect), 201); small.Rect.Empty() || !slices.Equal(small.Pix, want.Pix) {
			t.Fatalf("%v became %v, or changed colour", part.Rect, small.Rect)
		}
	}
}

// fullReel returns a locker, and a function that shows it the next of several 1080p frames after a pause.
func fullReel(t testing.TB) (*Locker, func(time.Duration)) {
	l := Open(t.TempDir(), plenty)
	t.Cleanup(func() { _ = l.Close() })
	frames := []*image.RGBA{noise(1, 1920, 1080), noise(2, 1920, 1080), noise(3, 1920, 1080)}
	at, n := time.Now(), 0
	see := func(after time.Duration) {
		at, n = at.Add(after), n+1
		l.See(at, frames[n%len(frames)])
	}
	for range len(l.reel.kept) + 1 {
		see(frameGap)
	}
	return l, see
}

func TestSeeingAllocatesNothing(t *testing.T) {
	l, see := fullReel(t)
	if n := testing.AllocsPerRun(20, func() { see(glanceGap) }); n > 0 {
		t.Errorf("%v allocations a frame", n)
	}
	if size := (len(l.reel.kept) + 1) * cap(l.reel.kept[0].image.Pix); size > 12e6 {
		t.Errorf("the reel takes %d bytes", size)
	}
}

func BenchmarkSee(b *testing.B) {
	for name, after := range map[string]time.Duration{"dropped": 0, "kept": frameGap} {
		b.Run(name, func(b *testing.B) {
			_, see := fullReel(b)
			for b.Loop() {
				see(after)
			}
		})
	}
}

func BenchmarkFilm(b *testing.B) {
	l, _ := fullReel(b)
	for b.Loop() {
		l.Film(1, "crash")
	}
}
