// Package needs gives tests what is not part of Go: programs, namespaces, and a watch on the processes that they start.
package needs

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program. Without it the test is skipped,
// naming the Debian package to install; in CI it fails instead.
func Program(tb testing.TB, name, debianPackage string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Lacking(tb, "%s is missing: apt-get install %s", name, debianPackage)
	}
	return path
}

// Lacking skips a test that lacks something, or in CI fails it.
func Lacking(tb testing.TB, format string, args ...any) {
	tb.Helper()
	stop := tb.Skipf
	if os.Getenv("CI") == "true" {
		stop = tb.Fatalf
	}
	stop(format, args...)
}
