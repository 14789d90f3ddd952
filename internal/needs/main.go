package needs

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
)

// Main runs a package whose tests start processes and mostly wait for them, and
// exits. Its parallel tests run three to a core, unless -parallel says otherwise.
// A data race in any of those processes fails the package, even if the process
// was killed or its status ignored.
func Main(m *testing.M) {
	status, err := runWatched(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func runWatched(m *testing.M) (status int, err error) {
	if err := flag.Set("test.parallel", strconv.Itoa(min(3*runtime.GOMAXPROCS(0), 16))); err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "races")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	// The detector would otherwise hold each process back for a second as it exits.
	if err := os.Setenv("GORACE", `atexit_sleep_ms=0 log_path="`+filepath.Join(dir, "race")+`"`); err != nil {
		return 0, err
	}
	status = m.Run()
	return status, races(dir)
}

// races returns the detector's reports in a folder as an error.
func races(dir string) error {
	files, err := os.ReadDir(dir)
	if err != nil || len(files) == 0 {
		return err
	}
	var reports []byte
	for _, file := range files {
		report, err := os.ReadFile(filepath.Join(dir, file.Name()))
		if err != nil {
			return err
		}
		reports = append(reports, report...)
	}
	return fmt.Errorf("a process that a test started had a data race:\n%s", reports)
}
