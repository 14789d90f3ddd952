package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestCIExamples runs each example's commands in a workspace, as its server would.
func TestCIExamples(t *testing.T) {
	t.Parallel()
	for file, example := range map[string]struct {
		command string
		leaves  map[string]string
	}{
		"Jenkinsfile":        {`\bsh (?:returnStatus: true, script: )?'(.*)'`, map[string]string{"midwatch-out/junit.xml": `value="build-7"`}},
		"github-actions.yml": {`(?m)^[ -]+run: (.*)$`, map[string]string{"midwatch-out/result.json": `"build-7"`, "summary.md": "build-7"}},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			work, home := t.TempDir(), t.TempDir()
			self, err := os.Executable()
			if err := errors.Join(err, os.Symlink(self, filepath.Join(home, "midwatch")), os.Rename(till(sells, "").write(t), filepath.Join(work, "my suite"))); err != nil {
				t.Fatal(err)
			}
			commands := regexp.MustCompile(example.command).FindAllStringSubmatch(readFile(t, "../../examples/ci", file), -1)
			if len(commands) != 4 {
				t.Fatalf("found the commands %q", commands)
			}
			for _, m := range commands {
				sh := exec.CommandContext(t.Context(), "sh", "-ec", strings.TrimSpace(m[1]))
				sh.Dir, sh.Env = work, append(os.Environ(), asMidwatch+"=1", "PATH="+home+":"+os.Getenv("PATH"), "HOME="+home, "DISPLAY=",
					"DBUS_SYSTEM_BUS_ADDRESS=unix:path="+filepath.Join(home, "no-bus"),
					"SUITE=my suite", "CYCLES=2", "BUILD_TAG=build-7", "GITHUB_SHA=build-7", "GITHUB_STEP_SUMMARY=summary.md")
				if out, err := sh.CombinedOutput(); err != nil {
					t.Fatalf("%s: %v\n%s", m[1], err, out)
				}
			}
			wantText(t, readFile(t, work, "midwatch-out/report.html"), "build-7")
			for name, part := range example.leaves {
				wantText(t, readFile(t, work, name), part)
			}
		})
	}
}
