package evidence

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"math/rand"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"midwatch/internal/event"
)

const plenty = 1 << 30

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// noise is a frame that does not compress: its file takes about 3 bytes a pixel.
func noise(seed int64, width, height int) *image.RGBA {
	frame := image.NewRGBA(image.Rect(0, 0, width, height))
	rand.New(rand.NewSource(seed)).Read(frame.Pix)
	for i := 3; i < len(frame.Pix); i += 4 {
		frame.Pix[i] = 255
	}
	return frame
}

func read(t *testing.T, l *Locker, name string) string {
	t.Helper()
	data, err := os.ReadFile(l.file(name))
	check(t, err)
	return string(data)
}

// weigh returns the bytes in a folder, and refuses a half-written file.
func weigh(t *testing.T, dir string) (size int64) {
	t.Helper()
	check(t, filepath.Walk(dir, func(file string, info fs.FileInfo, err error) error {
		if strings.HasSuffix(file, unfinished) {
			t.Errorf("%s is left", file)
		}
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}

// fill takes pictures until one is refused, and returns how many were kept.
func fill(t *testing.T, l *Locker, worth Worth, label func(int) string) (kept int) {
	t.Helper()
	for ; ; kept++ {
		name := l.Picture(1, label(kept), worth, noise(1, 32, 32))
		synctest.Wait()
		if name == "" {
			return kept
		}
		read(t, l, name)
	}
}

func again(int) string  { return "bag" }
func anew(n int) string { return fmt.Sprint("shop", n) }

func TestAPictureIsTheFrameAsItWas(t *testing.T) {
	l := Open(t.TempDir(), plenty)
	frame := noise(1, 40, 30)
	name := l.Picture(7, "../商店 <b>", Routine, frame)
	clear(frame.Pix)
	check(t, l.Close())
	got, err := png.Decode(strings.NewReader(read(t, l, name)))
	check(t, err)
	if name != "cycle-0007/001----商店--b-.png" || !bytes.Equal(got.(*image.RGBA).Pix, noise(1, 40, 30).Pix) {
		t.Errorf("%s is not the frame", name)
	}
}

func TestFailuresComeFirst(t *testing.T) {
	const room = 80 * 3200 // pictures of 32x32
	for _, c := range []struct {
		budget, size, spare int64
		why                 error
	}{
		{room, plenty, plenty, errBudget},
		{plenty, plenty, recordFloor + room, errDisk},
		{plenty, 8 << 20, 1<<20 + room, errDisk},
	} {
		synctest.Test(t, func(t *testing.T) {
			l := open(t.TempDir(), c.budget, func(dir string) (disk, error) { return disk{c.size, c.spare - weigh(t, dir)}, nil })
			got := fmt.Sprint(fill(t, l, Routine, again), fill(t, l, Routine, anew), fill(t, l, Trouble, again))
			err := l.Close()
			if size := weigh(t, l.dir); got != "40 10 30" || size > room {
				t.Errorf("%v: kept %s in %d bytes", c, got, size)
			}
			if !errors.Is(err, c.why) || !strings.Contains(err.Error(), "2 of the snapshots") {
				t.Errorf("%v: Close said %v", c, err)
			}
		})
	}
}

func TestAResumedRunGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const budget = 64 << 10
		l := Open(t.TempDir(), budget)
		l.BeginCycle(1)
		l.Remark(time.Now(), "before")
		kept := fill(t, l, Routine, again)
		_ = l.Close()
		check(t, os.WriteFile(l.file("cycle-0001/099-cut.png"+unfinished), make([]byte, budget), 0o600))

		l = Open(l.dir, budget)
		l.BeginCycle(1)
		l.Remark(time.Now(), "after")
		frame := noise(1, 32, 32)
		name := l.Picture(1, "crash", Trouble, frame)
		synctest.Wait()
		if want := fmt.Sprintf("cycle-0001/%03d-crash.png", kept+1); name != want || l.Picture(2, "bag", Routine, frame) != "" {
			t.Errorf("got %q, want %q and no more snapshots", name, want)
		}
		_ = l.Close()
		weigh(t, l.dir)
		if log := read(t, l, "cycle-0001/game.log"); strings.Count(log, "\n") != 2 || !strings.HasSuffix(log, " > after\n") {
			t.Errorf("the log is %q", log)
		}
	})
}

func TestAFolderThatCannotBeWrittenCostsOnlyEvidence(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, 0o600))
	l := Open(file, plenty)
	for cycle := range 5 {
		playCycle(l, cycle, noise(1, 8, 8), true)
	}
	err := fmt.Sprint(l.Close())
	for _, want := range []string{"5 of the snapshots", "5 of the pictures of trouble", "5 of the log lines", "of the film frames"} {
		if !strings.Contains(err, want) {
			t.Errorf("no %q in %s", want, err)
		}
	}
}

// playCycle does what one cycle does to a locker.
func playCycle(l *Locker, cycle int, frame *image.RGBA, fault bool) {
	l.BeginCycle(cycle)
	l.Line(event.Line{At: time.Now(), Shown: "ready"})
	l.See(time.Now(), frame)
	l.Picture(cycle, "world", Routine, frame)
	if fault {
		l.Film(cycle, "crash")
		l.Picture(cycle, "crash", Trouble, frame)
	}
}

func TestMemoryAndFilesStayLevel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := Open(t.TempDir(), 256<<10)
		run := func(from, to int) (heap int64, files int) {
			for cycle := from; cycle < to; cycle++ {
				time.Sleep(time.Second)
				playCycle(l, cycle, noise(int64(cycle), 8, 8), cycle%100 == 0)
			}
			synctest.Wait()
			runtime.GC()
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			open, _ := os.ReadDir("/proc/self/fd") // none outside Linux
			return int64(m.HeapAlloc), len(open)
		}
		heap, files := run(0, 100)
		if heapAfter, filesAfter := run(100, 3000); heapAfter > heap+256<<10 || filesAfter != files {
			t.Errorf("the heap went from %d to %d, and open files from %d to %d", heap, heapAfter, files, filesAfter)
		}
		if err := l.Close(); !errors.Is(err, errBudget) || weigh(t, l.dir) > 256<<10 {
			t.Errorf("%d bytes, and Close said %v", weigh(t, l.dir), err)
		}
	})
}

func TestDiskSpace(t *testing.T) {
	if d, err := diskSpace(t.TempDir()); err != nil || d.free <= 0 || d.free > d.size {
		t.Errorf("diskSpace = %+v, %v", d, err)
	}
}
