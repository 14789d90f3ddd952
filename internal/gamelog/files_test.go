package gamelog

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// A folder is where a pretend game keeps its logs.
type folder struct {
	t   testing.TB
	dir string
}

func newFolder(t testing.TB) folder { return folder{t, t.TempDir()} }

func (d folder) path(name string) string { return filepath.Join(d.dir, name) }

func (d folder) watch(pattern string) *bench { return watchFiles(d.t, d.path(pattern)) }

func (d folder) write(name, text string) {
	check(d.t, os.MkdirAll(filepath.Dir(d.path(name)), 0o755))
	check(d.t, os.WriteFile(d.path(name), []byte(text), 0o644))
}

func (d folder) add(name, text string) {
	f, err := os.OpenFile(d.path(name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	check(d.t, err)
	defer f.Close()
	_, err = f.WriteString(text)
	check(d.t, err)
}

func (d folder) rename(from, to string) { check(d.t, os.Rename(d.path(from), d.path(to))) }

func (d folder) touch(name string, by time.Duration) {
	check(d.t, os.Chtimes(d.path(name), time.Now().Add(by), time.Now().Add(by)))
}

func needTripwire(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows every truncation")
	}
}

func TestWhatAFileAlreadyHoldsIsOld(t *testing.T) {
	for _, enc := range []encoding{utf8, utf16LE, utf16BE} {
		text := func(s string) string {
			if enc == utf8 {
				return s
			}
			return encode(enc, s)
		}
		d := newFolder(t)
		d.write("a.log", text("\uFEFFold\nhal"))
		d.write("b.log", text("\uFEFF"))
		b := d.watch("*.log")
		d.add("a.log", text("f\u0a0d\nnew\n"))
		d.add("b.log", text("first\n"))
		b.want("0 new", "0 first")
	}
}

func TestALaunchEndsAnOldUnfinishedLine(t *testing.T) {
	needTripwire(t)
	d := newFolder(t)
	d.write("game.log", "old\nhal")
	b := d.watch("game.log")
	b.launch()
	d.add("game.log", "banner\n")
	b.want("1 banner")
}

func TestAMissingFileHeals(t *testing.T) {
	for _, pattern := range []string{"[x] home/game[1].log", "[x] home/*.log", "*/game*"} {
		d := newFolder(t)
		b := d.watch(pattern)
		b.want("unreadable")
		if !strings.Contains(b.why, "check the path") {
			t.Errorf("no remedy in %q", b.why)
		}
		b.launch()
		d.write("[x] home/game[1].log", "one\n")
		b.want("1 one", "readable")
		check(t, os.RemoveAll(d.path("[x] home")))
		b.launch()
		d.write("[x] home/game[1].log", "one\n")
		b.want("unreadable", "2 one", "readable")
	}
}

func TestAFileThatCouldNotBeReadAtFirstIsOld(t *testing.T) {
	d := newFolder(t)
	d.write("real/game.log", "old\n")
	if err := os.Symlink("logs", d.path("logs")); err != nil { // a loop stops even root
		t.Skip(err)
	}
	b := d.watch("logs/*.log")
	b.want("unreadable")
	check(t, os.Remove(d.path("logs")))
	d.rename("real", "logs")
	b.want("gap", "readable")
	d.add("logs/game.log", "new\n")
	b.want("0 new")
}

func TestTwoPatternsForOneFile(t *testing.T) {
	d := newFolder(t)
	d.write("game.log", "")
	b := watchFiles(t, d.path("game.log"), d.path("*.log"))
	d.add("game.log", "once\n")
	b.want("0 once")
	if got := b.lines[0].Source; got != d.path("game.log") {
		t.Errorf("source is %s", got)
	}
}

func TestRewrites(t *testing.T) {
	const old = "banner\nold\n"
	for name, c := range map[string]struct {
		act             func(folder)
		launch, running []string
		exact           bool
	}{
		"shorter": {
			act:    func(d folder) { d.write("game.log", "new\n") },
			launch: []string{"1 new"}, running: []string{"gap", "1 new"},
		},
		"regrown past the offset": {
			act:    func(d folder) { d.write("game.log", "banner\nnew and longer\n") },
			launch: []string{"1 banner", "1 new and longer"}, running: []string{"gap", "1 banner", "1 new and longer"},
		},
		"renamed and remade": {
			act: func(d folder) {
				d.rename("game.log", "game-prev.log")
				d.write("game.log", "banner\nnew\n")
			},
			launch: []string{"1 banner", "1 new"}, running: []string{"1 banner", "1 new"},
		},
		"copied and truncated": {
			act: func(d folder) {
				d.write("game-backup.log", old)
				d.write("game.log", "banner\n")
			},
			launch: []string{"1 banner"}, running: []string{"gap"},
		},
		"the same bytes": {
			act:    func(d folder) { d.write("game.log", old) },
			launch: []string{"1 banner", "1 old"}, running: []string{"gap"}, exact: true,
		},
		"the same bytes and more": {
			act:    func(d folder) { d.write("game.log", old+"new\n") },
			launch: []string{"1 banner", "1 old", "1 new"}, running: []string{"gap", "gap", "1 new"}, exact: true,
		},
		"appended to": {
			act:    func(d folder) { d.add("game.log", old) },
			launch: []string{"1 banner", "1 old"}, running: []string{"1 banner", "1 old"},
		},
		"touched": {
			act:    func(d folder) { d.touch("game.log", time.Second) },
			launch: []string{"gap"},
		},
		"cut short and appended to": {
			act: func(d folder) {
				check(d.t, os.Truncate(d.path("game.log"), 7))
				d.add("game.log", "new\n")
			},
			launch: []string{"gap"}, running: []string{"gap"}, exact: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.exact {
				needTripwire(t)
			}
			for _, pattern := range []string{"game.log", "game*.log"} {
				for _, launch := range []bool{true, false} {
					d := newFolder(t)
					d.write("game.log", old)
					b := d.watch(pattern)
					want := c.running
					if launch {
						want = c.launch
						b.launch()
					} else {
						b.input()
					}
					c.act(d)
					b.want(want...)
				}
			}
		})
	}
}

func TestWithoutATripwireDoubtIsAGap(t *testing.T) {
	const old = "started 10:00\nold\n"
	for text, want := range map[string][]string{
		old:                      {"gap"},
		old + "new\n":            {"gap", "1 new"},
		old + "started 11:30\n":  {"1 started 11:30"},
		"started 10:00\nother\n": {"1 started 10:00", "1 other"},
	} {
		d := newFolder(t)
		d.write("game.log", old)
		d.touch("game.log", -time.Hour)
		b := d.watch("game.log")
		f := b.sources[0].log.(onDemand).files[0]
		f.wire.remove()
		f.wire = nil
		b.launch()
		d.write("game.log", text)
		b.want(want...)
	}
}

func TestARenamedFileIsFinishedFirstAndStillFollowed(t *testing.T) {
	d := newFolder(t)
	d.write("game.log", "")
	b := d.watch("game.log")
	d.add("game.log", "one\n")
	d.rename("game.log", "gone")
	d.add("game.log", "two\n")
	b.want("0 one", "0 two")
	d.add("gone", "three\n")
	b.want("0 three")
}

func TestABackupSeenHalfWrittenIsNeverDelivered(t *testing.T) {
	old := "banner\n" + strings.Repeat("an old anchor\n", 2*headSize/14)
	d := newFolder(t)
	d.write("godot.log", old)
	d.write("godot2027-01-03T21.00.00.log", old)
	b := d.watch("godot*.log")
	b.launch()
	const backup = "godot2027-01-04T21.00.00.log"
	for _, part := range []string{"", old[:7], old[7 : headSize+9], old[headSize+9:]} {
		d.add(backup, part)
		check(t, b.Sync(t.Context()))
	}
	if len(b.lines) > 0 {
		t.Fatalf("delivered %q", b.lines[0].Text)
	}
	b.take() // a slow machine may have outlasted the grace
	d.write("godot.log", "banner\n")
	b.want("1 banner")
	time.Sleep(copyGrace)
	b.want()
}

func TestABackupWrittenOverAnOlderOne(t *testing.T) {
	d := newFolder(t)
	d.write("latest.log", "banner\nrun 2\n")
	d.write("old.log", "banner\nrun 1\n")
	b := d.watch("*.log")
	b.launch()
	d.write("old.log", "banner\nrun 2\n")
	d.write("latest.log", "banner\nrun 3\n")
	b.want("1 banner", "1 run 3")
}

func TestANewStampedFileIsDeliveredThoughItRepeatsTheLast(t *testing.T) {
	d := newFolder(t)
	d.write("run-20270104-210000.log", "banner\nready\n")
	b := d.watch("*.log")
	b.launch()
	d.add("run-20270104-210500.log", "banner\n")
	b.want("1 banner")
	d.add("run-20270104-210500.log", "ready\n")
	b.want("1 ready")
}

func TestAFileThatMayBeACopy(t *testing.T) {
	start := func(t *testing.T) (folder, *bench) {
		d := newFolder(t)
		d.write("a.log", "banner\nold\n")
		b := d.watch("*.log")
		b.launch()
		d.add("b.log", "banner\n")
		b.want()
		return d, b
	}
	t.Run("is delivered once it differs", func(t *testing.T) {
		d, b := start(t)
		d.add("b.log", "new\n")
		b.want("1 banner", "1 new")
	})
	t.Run("is a gap while it does not", func(t *testing.T) {
		_, b := start(t)
		time.Sleep(copyGrace)
		b.want("gap")
		b.want()
	})
	t.Run("never carries lines past an input", func(t *testing.T) {
		d, b := start(t)
		b.input()
		b.take()
		d.add("b.log", "new\n")
		b.want("gap", "2 new")
	})
}

func TestAnOldFileMovedIntoPlace(t *testing.T) {
	d := newFolder(t)
	d.write("game.log", "old\n")
	d.write("archive", "older\n")
	d.touch("archive", -time.Hour)
	b := d.watch("*.log")
	d.rename("game.log", "aside")
	b.launch()
	d.rename("aside", "game.log")
	d.rename("archive", "archive.log")
	b.want("unreadable", "gap", "readable")
}

func TestPaddingThatIsWrittenOverLater(t *testing.T) {
	d := newFolder(t)
	d.write("game.log", "old\n"+strings.Repeat("\x00", 2*blockSize))
	b := d.watch("game.log")
	f, err := os.OpenFile(d.path("game.log"), os.O_WRONLY, 0)
	check(t, err)
	defer f.Close()
	_, err = f.WriteAt([]byte("new\n"), 4)
	check(t, err)
	b.want("0 new")
}

func TestALogCutDownToItsEndRepeatsNothing(t *testing.T) {
	for _, long := range []int{1, 2 * tailSize} {
		d, kept := newFolder(t), strings.Repeat("x", long)+"\nbought\n"
		d.write("game.log", "banner\n"+kept)
		b := d.watch("game.log")
		b.input()
		d.write("new", kept+"new\n")
		d.rename("new", "game.log")
		b.want("gap", "1 new")
	}
}
