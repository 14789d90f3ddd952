package needs

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
)

// insideNamespace, in the environment, marks a test that has been started again.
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
	again(t, "--mount")
}

// OwnMachine runs body as the root of an empty network, with room for
// `ip netns add`. It sees only its own processes, and they all end with it.
func OwnMachine(t *testing.T, body func()) {
	t.Helper()
	if os.Getenv(insideNamespace) != "" {
		if err := syscall.Mount("tmpfs", "/run", "tmpfs", 0, ""); err != nil {
			t.Fatal(err)
		}
		body()
		return
	}
	Program(t, "ip", "iproute2")
	// The shell is process 1, and reaps orphans.
	again(t, "--net", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", `"$@"; exit`, "init")
}

// again runs the test once more, under unshare with these arguments.
func again(t *testing.T, args ...string) {
	t.Helper()
	unshare := Program(t, "unshare", "util-linux")
	under := func(command ...string) *exec.Cmd {
		return exec.CommandContext(t.Context(), unshare, slices.Concat([]string{"--map-root-user"}, args, command)...)
	}
	if out, err := under("mount", "-t", "tmpfs", "tmpfs", t.TempDir()).CombinedOutput(); err != nil {
		Lacking(t, "namespaces are not permitted: %v: %s", err, out)
	}
	cmd := under(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), insideNamespace+"=1")
	out, err := cmd.CombinedOutput()
	if t.Logf("\n%s", out); err != nil {
		t.Error(err)
	}
}
