package phone

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"midwatch/internal/needs"
)

const (
	// envParts names the folder that .ci/phone-parts has filled.
	envParts = "MIDWATCH_PHONE_PARTS"
	// envInside names a folder that holds the stand-in, inside the namespaces only.
	envInside = "MIDWATCH_PHONE_INSIDE"
)

// Isolate runs a top-level test or benchmark again, in namespaces of its own in
// which all dies with it, and reports whether it did. If so, the caller returns.
func Isolate(tb testing.TB) bool {
	tb.Helper()
	if os.Getenv(envInside) != "" {
		enter(tb)
		return false
	}
	needs.Program(tb, "adb", "adb")
	if os.Getenv(envParts) == "" {
		needs.Lacking(tb, "adbd is missing: run .ci/phone-parts DIR, and set %s=DIR", envParts)
	}
	dir := tb.TempDir()
	build := exec.CommandContext(tb.Context(), "go", "build", "-o", dir, "midwatch/internal/testgame/phone/standin")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	run(tb, build)

	which, others := "test.run", "-test.bench=^$"
	if _, bench := tb.(*testing.B); bench {
		which, others = "test.bench", "-test.run=^$"
	}
	pattern := "^" + tb.Name() + "$"
	if _, subtests, ok := strings.Cut(flag.Lookup(which).Value.String(), "/"); ok {
		pattern += "/" + subtests
	}
	self, err := os.Executable()
	check(tb, err)
	cmd := exec.CommandContext(tb.Context(), "unshare", "--user", "--map-root-user", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc",
		self, "-"+which+"="+pattern, others, "-test.benchtime=1x", "-test.parallel=4", "-test.v="+flag.Lookup("test.v").Value.String())
	cmd.Env = append(os.Environ(), envInside+"="+dir)
	if said := run(tb, cmd); testing.Verbose() || which == "test.bench" {
		tb.Log("\n" + said)
	}
	return true
}

var entered sync.Once

// enter makes sure of the namespaces, and hides real phones.
func enter(tb testing.TB) {
	entered.Do(func() {
		links, err := net.Interfaces()
		check(tb, err)
		for _, link := range links {
			if link.Flags&net.FlagUp != 0 || os.Getpid() != 1 {
				panic("the phone testbed must have namespaces of its own")
			}
		}
		run(tb, exec.CommandContext(tb.Context(), "ip", "link", "set", "lo", "up"))
		if _, err := os.Stat("/dev/bus/usb"); err == nil {
			check(tb, unix.Mount("none", "/dev/bus/usb", "tmpfs", 0, ""))
		}
	})
}

func run(tb testing.TB, cmd *exec.Cmd) string {
	tb.Helper()
	said, err := cmd.CombinedOutput()
	if err != nil {
		tb.Fatalf("%s: %v\n%s", cmd.Args[0], err, said)
	}
	return string(said)
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
