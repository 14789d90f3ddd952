package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"midwatch/internal/event"
	"midwatch/internal/lab"
	"midwatch/internal/lab/hub"
	"midwatch/internal/testgame/phone"
)

func TestAWorkerOffersItsPhoneAndItselfEachForItsOwnPlatforms(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	h, err := hub.Start(t.Context(), hub.Config{Listen: "127.0.0.1:0", Dir: t.TempDir(), Token: "secret"})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	onHost := till(sells, "")
	s := onHost
	builds := t.TempDir() // outside the suite's folder
	writeFile(t, builds, "game.apk", "PK"+strings.Repeat("x", 200_000))
	s.backEnd = "android: {package: " + phone.Package + ", install: " + filepath.Join(builds, "game.apk") + "}"
	dir := s.write(t)
	p := puppetPhone(t, dir, phone.Options{})
	env, data := append(p.Env(), lab.TokenVariable+"=secret"), t.TempDir()
	work := []string{"lab", "work", "--lab", h.URL(), "--name", "rack", "--data", data}
	defer startWith(t, data, env, work...).kill()
	eventually(t, "the idle phone's battery", func() bool {
		return strings.Contains(startWith(t, data, env, "lab", "status", "--lab", h.URL()).wait().stdout.String(), "90%")
	})
	wantText(t, startWith(t, data, env, work...).wait().wantStatus(2).stderr.String(), "another worker is using")

	for dir, want := range map[string]string{dir: p.Serial, onHost.write(t): "rack"} {
		startWith(t, dir, env, "run", "--lab", h.URL()).wait().wantStatus(0)
		if run := lastRun(t, dir); len(run.Lanes) != 1 || run.Lanes[0].Device != want || run.Tally()[event.Pass] != 2 || len(run.Notes) > 0 {
			t.Errorf("want 2 PASS on %s alone; got %v in %d lanes, with %v", want, run.Tally(), len(run.Lanes), run.Notes)
		}
	}
	if n := p.Count("pm install"); n != 1 {
		t.Errorf("the build was installed %d times", n)
	}
}

// withoutPhones keeps a worker from the adb server of whoever runs the tests, and from starting one.
func withoutPhones(t *testing.T) []string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "adb"), []byte("#!/bin/sh\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return []string{"ADB_SERVER_SOCKET=tcp:127.0.0.1:0", "PATH=" + dir + ":" + os.Getenv("PATH")}
}
