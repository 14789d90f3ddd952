package needs

import (
	"os"
	"os/exec"
	"syscall"
	"testing"
)

// insideNamespace, in the environment, marks a test that SmallDisk has started again.
const insideNamespace = "MIDWATCH_TEST_NAMESPACE"

// SmallDisk runs body with a real, empty disk of a size such as "40m". It
// does so by running the test again in a mount namespace of its own. Where the
// system forbids that, the test is skipped; in CI it fails instead.
func SmallDisk(t *testing.T, size string, body func(dir string)) {
	t.Helper()
	if os.Getenv(insideNamespace) != "" {
		dir := t.TempDir()
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size="+size); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
		body(dir)
		return
	}
	unshare := Program(t, "unshare", "util-linux")
	if out, err := exec.CommandContext(t.Context(), unshare, "-rm", "mount", "-t", "tmpfs", "tmpfs", t.TempDir()).CombinedOutput(); err != nil {
		stop := t.Skipf
		if os.Getenv("CI") == "true" {
			stop = t.Fatalf
		}
		stop("a mount namespace is not permitted: %v: %s", err, out)
	}
	cmd := exec.CommandContext(t.Context(), unshare, "-rm", os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), insideNamespace+"=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
