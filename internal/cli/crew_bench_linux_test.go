package cli_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// BenchmarkSixteenDevices runs the demo's cases on one instance, and then on 16 at
// once. The game is paced at 4 frames a second, so that its time bounds a device, as
// a phone's does; at full speed the 16 games alone would need more than two cores.
// Throughput is by the wall clock of the whole command, start and report included.
// Memory is midwatch's own peak, without the games.
func BenchmarkSixteenDevices(b *testing.B) {
	const many = 16
	measure := func(devices int) (wall, cpu time.Duration, peak uint64) {
		dir, text := slowDemo(b), "devices:\n"
		for i := range devices {
			text += fmt.Sprintf("  d%02d: {name: Instance %[1]d}\n", i)
		}
		writeFile(b, dir, "suite.yaml", readFile(b, dir, "suite.yaml")+text)

		began := time.Now()
		c := start(b, dir, "run", "--device", "all")
		self := process.Process{Pid: int32(c.cmd.Process.Pid)}
		for ; ; time.Sleep(100 * time.Millisecond) {
			var kB uint64
			_, line, alive := strings.Cut(readFile(b, "/proc", fmt.Sprint(self.Pid), "status"), "VmHWM:")
			if _, _ = fmt.Sscan(line, &kB); !alive {
				break
			}
			peak = kB << 10
		}
		wall = time.Since(began)
		times, err := self.Times()
		if err != nil {
			b.Fatal(err)
		}
		c.wait().wantStatus(0)
		return wall, time.Duration((times.User + times.System) * float64(time.Second)), peak
	}
	for b.Loop() {
		one, _, _ := measure(1)
		all, cpu, peak := measure(many)
		b.ReportMetric(one.Seconds(), "s-alone")
		b.ReportMetric(all.Seconds(), "s-together")
		b.ReportMetric(100*one.Seconds()/all.Seconds(), "%-of-16x")
		b.ReportMetric(float64(peak)/1e6/many, "MB/device")
		b.ReportMetric(cpu.Seconds()/many, "cpu-s/device")
	}
	b.ReportMetric(0, "ns/op")
}
