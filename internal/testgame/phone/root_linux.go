package phone

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// standIns are the commands that the test's process answers.
var standIns = strings.Fields("am cmd df dumpsys getprop input log logcat pidof pm reboot screencap settings wm confine")

// makeRoot builds a phone's file system. It is never removed file by file, since
// the host's folders are mounted in it; it goes with the namespaces.
func makeRoot(tb testing.TB) string {
	inside, parts := os.Getenv(envInside), os.Getenv(envParts)
	root, err := os.MkdirTemp(inside, "") //nolint:usetesting // it must not be removed
	check(tb, err)
	check(tb, unix.Mount("none", root, "tmpfs", 0, ""))
	in := func(path string) string { return filepath.Join(root, path) }
	for dir := range strings.FieldsSeq("system/bin data/local/tmp storage/emulated/0/Android/data/" + Package + "/files usr proc dev/pts") {
		check(tb, os.MkdirAll(in(dir), 0o755))
	}
	for _, file := range []string{"/dev/null", "/dev/zero", "/dev/urandom"} {
		check(tb, os.WriteFile(in(file), nil, 0o600))
	}
	for _, path := range []string{"/usr", "/proc", "/dev/null", "/dev/zero", "/dev/urandom"} {
		check(tb, unix.Mount(path, in(path), "", unix.MS_BIND|unix.MS_REC, ""))
	}
	check(tb, unix.Mount("none", in("dev/pts"), "devpts", 0, "newinstance,ptmxmode=666"))
	for name, from := range map[string]string{
		"sh": parts + "/bin/mksh", "toybox": parts + "/bin/toybox", "adbd": parts + "/usr/sbin/adbd", "standin": inside + "/standin",
	} {
		program, err := os.ReadFile(from)
		check(tb, err)
		syscall.ForkLock.RLock() // a child that held the file open would keep it from running
		err = os.WriteFile(in("system/bin/"+name), program, 0o755)
		syscall.ForkLock.RUnlock()
		check(tb, err)
	}
	links := map[string]string{"dev/ptmx": "pts/ptmx", "lib": "usr/lib", "lib64": "usr/lib64", "bin": "system/bin", "sdcard": "storage/emulated/0"}
	for name := range strings.FieldsSeq(run(tb, exec.CommandContext(tb.Context(), parts+"/bin/toybox"))) {
		if !slices.Contains([]string{"sh", "halt", "poweroff"}, name) {
			links["system/bin/"+name] = "toybox"
		}
	}
	links["system/bin/dd"], links["system/bin/gzip"] = "/usr/bin/dd", "/usr/bin/gzip" // which Debian's toybox lacks
	for _, name := range standIns {
		links["system/bin/"+name] = "standin"
	}
	for name, to := range links {
		check(tb, os.Symlink(to, in(name)))
	}
	return root
}
