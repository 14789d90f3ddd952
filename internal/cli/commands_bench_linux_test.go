package cli_test

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/lab/hub"
	"midwatch/internal/needs/chromium"
	"midwatch/internal/testgame/puppet"
)

var (
	timedProgram = flag.String("commands.program", "", "time this midwatch, and build none")
	keptInputs   = flag.String("commands.keep", "", "copy each size's inputs into this folder")
)

const labToken = "a token that is long enough for any hub"

// BenchmarkCommands times each command as a process of the built program. Beyond
// the usual size, one thing at a time is ten times as large.
func BenchmarkCommands(b *testing.B) {
	if *timedProgram == "" {
		*timedProgram = filepath.Join(b.TempDir(), "midwatch")
		if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", *timedProgram, "../../cmd/midwatch").CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
	}
	for _, size := range []bulk{
		{"small", 10, 5, 1, 3},
		{"usual", 100, 100, 4, 30},
		{"cases", 1000, 100, 4, 30},
		{"cycles", 100, 1000, 4, 30},
		{"devices", 100, 100, 40, 30},
		{"nights", 100, 100, 4, 300},
	} {
		b.Run(size.name, func(b *testing.B) {
			t := newTeam(b, size)
			t.timeLab()
			if *keptInputs != "" {
				t.must(os.CopyFS(filepath.Join(*keptInputs, size.name), os.DirFS(t.dir)))
			}
			t.timeErrands()
			t.timeHistoryPage()
			t.timeStudio()
			t.timeRun()
		})
	}
}

func (t *team) prepare(line string) *call {
	c := prepare(t, t.dir, []string{lab.TokenVariable + "=" + labToken}, strings.Fields(line)...)
	c.cmd.Path = *timedProgram
	return c
}

// run runs a command to its end. Status 2 would mean that it did none of its work.
func (t *team) run(b *testing.B, line string) *call {
	c := t.prepare(line)
	if err := c.cmd.Run(); !slices.Contains([]int{0, 1, 3}, c.cmd.ProcessState.ExitCode()) {
		b.Fatalf("%s: %v\n%s", line, err, c.stderr.Bytes()[max(0, c.stderr.Len()-2000):])
	}
	return c
}

func (t *team) time(name, line string) {
	t.Run(name, func(b *testing.B) {
		var cpu time.Duration
		for b.Loop() {
			state := t.run(b, strings.ReplaceAll(line, "NEW", b.TempDir())).cmd.ProcessState
			cpu += state.UserTime() + state.SystemTime()
		}
		b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
	})
}

// timeLab leaves the night that the other commands read.
func (t *team) timeLab() {
	h, err := hub.Start(t.Context(), hub.Config{Listen: "127.0.0.1:0", Dir: t.TempDir(), Token: labToken})
	t.must(err)
	defer h.Close()
	conn, err := lab.Dial(t.Context(), lab.Access{URL: h.URL(), Token: labToken})
	t.must(err)
	defer conn.Close()
	var sent struct{ Run string }
	t.must(json.Unmarshal(t.run(t.B, fmt.Sprintf("run --json --detach --lab %s --cycles %d", h.URL(), t.cycles)).stdout.Bytes(), &sent))
	t.playInLab(conn, sent.Run)
	t.time("lab-status", "lab status --lab "+h.URL())
	t.must(conn.End(t.Context(), sent.Run, lab.Finished))
	began := time.Now()
	c := t.run(t.B, "run --attach "+sent.Run)
	took := time.Since(began)
	wantText(t, c.stdout.String(), fmt.Sprintf("of %d results", t.cycles*len(t.cases)))
	for device := range t.devices {
		writeFile(t, filepath.Join(t.dir, ".midwatch", "runs", sent.Run, event.LaneDir(deviceName(device))), "screen.png", readFile(t, t.dir, "screen.png"))
	}
	t.Run("run-attach", func(b *testing.B) { // which can be done only once
		b.ReportMetric(float64(took), "ns/op")
		b.ReportMetric((c.cmd.ProcessState.UserTime()+c.cmd.ProcessState.SystemTime()).Seconds()*1000, "cpu-ms/op")
	})
}

func (t *team) timeErrands() {
	self, err := os.Executable()
	t.must(err)
	for _, c := range [][2]string{
		{"version", "--version"},
		{"help", "run --help"},
		{"completion", "completion bash"},
		{"complete-case", "__complete run --case s"},
		{"schema", "schema"},
		{"check", "check"},
		{"check-log", "check --log game.log"},
		{"import", "import sheet.csv --into NEW"},
		{"find", "find images/buy.png screen.png"},
		{"warnings", "warnings game.log"},
		{"report", "report"},
		{"report-json", "report --format json"},
		{"report-junit", "report --format junit"},
		{"report-html", "report --format html"},
		{"report-markdown", "report --format markdown"},
		{"report-sheet", "report --sheet sheet.csv --sheet-out NEW/sheet.csv"},
		{"history", "history --html NEW/history.html"},
		{"history-prune", "history prune --keep 1 --dry-run"},
		{"forecast", "forecast"},
		{"approve", "approve --case " + t.cases[0].ID},
		{"diagnose", "diagnose"},
	} {
		t.time(c[0], c[1])
	}
	if t.name == "small" { // these watch the game for set times
		t.time("doctor", "doctor")
		t.time("init", "init NEW --headless 640x360 -- "+self+" "+puppet.Arg+" "+filepath.Join(t.dir, "script.txt")+" 640x360")
	}
}

// timeHistoryPage times the page from navigation until it has been painted.
func (t *team) timeHistoryPage() {
	t.Run("history-page", func(b *testing.B) {
		t.run(b, "history --html history.html")
		a := author{TB: b, tab: chromium.Tab(b)}
		a.do(chromedp.Navigate("about:blank"))
		for b.Loop() {
			a.do(chromedp.Navigate("file://" + filepath.Join(t.dir, "history.html")))
			a.must(chromedp.Run(a.tab, chromedp.Poll[bool]("window.painted || void requestAnimationFrame(() => setTimeout(() => window.painted = true))",
				chromedp.WithPollingInterval(5*time.Millisecond))))
		}
	})
}

// timeStudio times the studio until its page has been served.
func (t *team) timeStudio() {
	t.Run("studio", func(b *testing.B) {
		for b.Loop() {
			c := t.prepare("studio --no-open --json")
			c.cmd.Stdout = nil
			out, err := c.cmd.StdoutPipe()
			t.must(err)
			t.must(c.cmd.Start())
			var at struct{ Address string }
			t.must(json.NewDecoder(out).Decode(&at))
			request, err := http.NewRequestWithContext(b.Context(), http.MethodGet, at.Address, nil)
			t.must(err)
			jar, err := cookiejar.New(nil)
			t.must(err)
			page, err := (&http.Client{Jar: jar}).Do(request)
			t.must(err)
			if _, err := io.Copy(io.Discard, page.Body); err != nil || page.StatusCode != http.StatusOK {
				b.Error(page.Status, err)
			}
			b.StopTimer()
			t.must(page.Body.Close())
			t.must(c.cmd.Process.Signal(syscall.SIGINT))
			c.wait()
			b.StartTimer()
		}
	})
}

// timeRun times a run of one case up to its first tap, and from its verdict to its exit.
func (t *team) timeRun() {
	t.Run("run", func(b *testing.B) {
		var opening, closing time.Duration
		for b.Loop() {
			t.must(os.RemoveAll(filepath.Join(t.dir, puppet.Diary)))
			c := t.prepare("run --case " + t.cases[0].ID)
			c.cmd.Stderr = nil
			progress, err := c.cmd.StderrPipe()
			t.must(err)
			began := time.Now()
			t.must(c.cmd.Start())
			awaitTrigger(b, t.dir, "tap buy")
			opening += time.Since(began)
			for lines := bufio.NewScanner(progress); lines.Scan(); {
				if strings.Contains(lines.Text(), t.cases[0].ID) {
					began = time.Now()
				}
			}
			c.wait().wantStatus(0)
			closing += time.Since(began)
		}
		b.ReportMetric(opening.Seconds()*1000/float64(b.N), "to-first-tap-ms")
		b.ReportMetric(closing.Seconds()*1000/float64(b.N), "verdict-to-exit-ms")
	})
}
