package cli_test

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"midwatch/internal/device/process"
	"midwatch/internal/needs"
	"midwatch/internal/testgame/phone"
)

// gameScript writes a program that does its lines and then becomes the demo's game.
func gameScript(t *testing.T, dir, lines, redirection string) {
	t.Helper()
	needs.Program(t, "Xvfb", "xvfb")
	self, _ := os.Executable()
	if err := os.WriteFile(filepath.Join(dir, "my game"), []byte("#!/bin/sh -e\n"+lines+"\nexec '"+self+"' demo game --size 640x360 "+redirection+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
}

type started struct {
	Format, Screen, Anchor, Next, Package string
	Logs                                  []string
}

func (c *call) started() (doc started) {
	c.tb.Helper()
	if err := json.Unmarshal(c.wantStatus(0).stdout.Bytes(), &doc); err != nil {
		c.tb.Fatal(err)
	}
	return doc
}

func TestInitFindsALogFileAndKeepsOutOfTheUsersHome(t *testing.T) {
	t.Parallel()
	dir, home := t.TempDir(), t.TempDir()
	writeFile(t, dir, "assets.dat", "")
	gameScript(t, dir, `test -f assets.dat; test "$1" = '${x}: y'`, `>"$HOME/game-$(date +%H%M%S).log"`)
	env := []string{"HOME=" + home}
	doc := startWith(t, dir, env, "init", "qa/süite 1", "--json", "--", "./my game", "${x}: y").wait().started()
	if doc.Screen != "640x360" || strings.Join(doc.Logs, " ") != "output ~/game-*.log" || doc.Next != "midwatch studio 'qa/süite 1'" {
		t.Errorf("got %+v", doc)
	}
	if got := reasons(startWith(t, filepath.Join(dir, "qa/süite 1"), env, "run", "--json").wait().wantStatus(0).result()); !strings.Contains(got, "anchor_matched") {
		t.Errorf("the first case: %s", got)
	}
	if logs, _ := filepath.Glob(home + "/*.log"); len(logs) > 0 {
		t.Errorf("the game wrote %s", logs)
	}
	text := readFile(t, dir, "qa/süite 1/suite.yaml")
	midwatch(t, dir, "init", "qa/süite 1", "--", "./my game").wantStatus(2)
	if readFile(t, dir, "qa/süite 1/suite.yaml") != text {
		t.Error("the suite was replaced")
	}
}

func TestInitAsksOnATerminalAndSaysThatAGameIsSilent(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) { // from the user's adb server
		return
	}
	dir := t.TempDir()
	gameScript(t, dir, "echo 'WARNING: no sound'; echo 'ALSA lib pcm.c:2666: Unknown PCM'", ">/dev/null")
	noADB := t.TempDir()
	if err := os.Symlink(needs.Program(t, "Xvfb", "xvfb"), noADB+"/Xvfb"); err != nil {
		t.Fatal(err)
	}
	self, _ := os.Executable()
	cmd := exec.CommandContext(t.Context(), self, "init", "suite")
	cmd.Dir, cmd.Env = dir, []string{asMidwatch + "=1", "HOME=" + dir, "PATH=" + noADB}
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	_, _ = io.WriteString(terminal, "'open\nmy game\n")
	said, _ := io.ReadAll(terminal) // it ends in an error, with the program
	if err := cmd.Wait(); err != nil || !strings.Contains(string(said), "close its quotes") || !strings.Contains(string(said), "A PASS needs a log line") {
		t.Fatalf("%v: %s", err, said)
	}
	if got := reasons(midwatch(t, dir, "run", "suite", "--json").wantStatus(3).result()); !strings.Contains(got, "screen_only") {
		t.Errorf("the first case: %s", got)
	}
}

func TestInitLeavesNothingOfAGameThatDoesNotStart(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	gameScript(t, dir, "echo no graphics set; exit 4", "")
	said := midwatch(t, dir, "init", "suite", "--command", "'./my game' -x").wantStatus(1).stderr.String()
	if _, err := os.Stat(dir + "/suite"); err == nil || !strings.Contains(said, "no graphics set") || !strings.Contains(said, "--own-home") {
		t.Errorf("the folder: %v; it said %s", err, said)
	}
}

func TestInitOnAPhone(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	dir := t.TempDir()
	p := phone.Start(t, phone.Options{LogFile: phoneLog, Game: process.Spec{Command: []string{os.Args[0], "demo", "game"}, Env: []string{asMidwatch + "=1"}}})
	want := func(text string) {
		t.Helper()
		if said := startWith(t, dir, p.Env(), "init").wait().wantStatus(2).stderr.String(); !strings.Contains(said, text) {
			t.Errorf("it said %s", said)
		}
	}
	want("no app in front")
	p.Cover(phone.Package + "/.Main")
	want("--package " + phone.Package)

	p.ADB("shell", "mkdir -p /data/app/"+phone.Package+"/lib/arm64 && touch /data/app/"+phone.Package+"/lib/arm64/libunity.so")
	doc := startWith(t, dir, p.Env(), "init", "--json").wait().started()
	if doc.Package != phone.Package || doc.Format != "unity" || strings.Join(doc.Logs, " ") != "logcat "+phoneLog {
		t.Errorf("got %+v", doc)
	}
	startWith(t, dir, p.Env(), "run").wait().wantStatus(0)
}
