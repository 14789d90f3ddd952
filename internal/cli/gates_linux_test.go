package cli_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"midwatch/internal/testgame/phone"
)

// composite has the phone show a frame every 40 ms, so that it remembers five seconds' worth.
func composite(p *phone.Phone) {
	const frame, layer = 40 * time.Millisecond, "SurfaceView[" + phone.Package + "/.Main](BLAST)#7"
	boot := time.Now().Add(-time.Hour)
	p.Answer("dumpsys SurfaceFlinger --list", "StatusBar#1\n"+layer+"\n")
	p.Handle("dumpsys SurfaceFlinger --latency "+layer, func(c phone.Call) int {
		table, last := "16666666\n", time.Since(boot).Truncate(frame)
		for shown := last - 126*frame; shown <= last; shown += frame {
			table += fmt.Sprintf("%d\t%[1]d\t%[1]d\n", shown)
		}
		_, _ = fmt.Fprint(c.Out, table)
		return 0
	})
}

// labour has the game use half of a core. Its id on the phone is of no real process, so cat is stood in for.
func labour(t *testing.T, p *phone.Phone) {
	cat, start := filepath.Join(p.Root, "system/bin/cat"), time.Now()
	if err := errors.Join(os.Remove(cat), os.Symlink("standin", cat)); err != nil {
		t.Fatal(err)
	}
	p.Handle("cat", func(c phone.Call) int {
		if c.Args[1] != fmt.Sprintf("/proc/%d/stat", p.Pid()) {
			return 1
		}
		_, _ = fmt.Fprintf(c.Out, "%d (game) S 1 1 0 0 -1 0 0 0 0 0 %d %[2]d 0 0 10 -10 60 0\n", p.Pid(), time.Since(start).Milliseconds()/40)
		return 0
	})
}

func TestFramesOfAPhone(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	s := scenario{
		stage: stage{backEnd: onPhone, game: "start: log ready; show buy", limits: "launch: 30s", cases: `
cases:
  - {id: a, steps: [{expect: {log: ready}}]}
  - {id: b, steps: [{see: buy}]}
  - {id: c, steps: [{wait: 2s}, {see: buy}]}
gates: {frames: {p95: 20ms}}`},
		status: 1, want: "anchor_matched screen_only screen_only", says: []string{"frame time p95 is 40ms, over its bound of 20ms"},
	}
	dir := s.write(t)
	p := puppetPhone(t, dir, phone.Options{})
	composite(p)
	c := startWith(t, dir, p.Env(), "run", "--json")
	s.judge(t, dir, c)
	r := c.result()
	// The first reading has 126 frames, and later ones only those shown since.
	asked, fresh, took := p.Count("dumpsys SurfaceFlinger --latency"), r.Frames[0].Count-126, r.Cycles[0].Seconds
	if asked < 2 || float64(asked) > 1+took/2 || fresh < 50 || float64(fresh) > 1+took/0.040 {
		t.Errorf("%d readings and %d more frames in %v s", asked, fresh, took)
	}

	labour(t, p)
	o := startWith(t, dir, p.Env(), "doctor", "--overhead", "--pairs", "2", "--json").wait().overhead()
	if o.FrameMean == nil || o.FrameMean.Watched != 40 || o.FrameMean.By != 0 || math.Abs(o.CPU.Unwatched-50) > 20 {
		t.Errorf("got %+v and %+v", o.FrameMean, o.CPU)
	}
}
