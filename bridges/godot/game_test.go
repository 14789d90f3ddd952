//go:build linux

package godot_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"midwatch/internal/bridge"
	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/needs"
)

const patience = time.Minute

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestMain(m *testing.M) {
	needs.Main(m)
}

// display starts an X server and returns its name.
func display(tb testing.TB) string {
	tb.Helper()
	needs.Program(tb, "godot3-runner", "godot3-runner")
	server := exec.CommandContext(tb.Context(), needs.Program(tb, "Xvfb", "xvfb"),
		"-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset")
	server.Cancel = func() error { return server.Process.Signal(syscall.SIGTERM) }
	server.WaitDelay = 5 * time.Second
	out, err := server.StdoutPipe()
	must(tb, err)
	must(tb, server.Start())
	tb.Cleanup(func() { _ = server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	must(tb, err)
	return ":" + strings.TrimSpace(number)
}

// onDisplay gives a game an X server, and so a pointer, of its own.
func onDisplay(tb testing.TB, spec process.Spec) process.Spec {
	tb.Helper()
	spec.Env = append(slices.Clone(spec.Env), "DISPLAY="+display(tb))
	return spec
}

// project installs the add-on as a user would, in a game made of one script.
func project(tb testing.TB, script, size, window string) process.Spec {
	tb.Helper()
	dir := tb.TempDir()
	must(tb, os.CopyFS(filepath.Join(dir, "addons"), os.DirFS("addons")))
	source, err := os.ReadFile(filepath.Join("testdata", script))
	must(tb, err)
	for name, text := range map[string]string{
		"main.gd": string(source),
		"main.tscn": `[gd_scene load_steps=2 format=2]
[ext_resource path="res://main.gd" type="Script" id=1]
[node name="Main" type="Control"]
script = ExtResource( 1 )
`,
		"project.godot": `config_version=4
[application]
run/main_scene="res://main.tscn"
[autoload]
Midwatch="*res://addons/midwatch/bridge.gd"
[display]
` + window,
	} {
		must(tb, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return godot(tb, dir, size)
}

func godot(tb testing.TB, dir, size string) process.Spec {
	return process.Spec{
		Command: strings.Fields("godot3-runner --path . --position 0,0 --audio-driver Dummy --video-driver GLES2 --resolution " + size),
		Dir:     dir,
		Env:     []string{"HOME=" + tb.TempDir(), "LC_ALL=C.UTF-8"},
	}
}

func stretch(mode, aspect string) string {
	return fmt.Sprintf("window/size/width=400\nwindow/size/height=250\nwindow/stretch/mode=%q\nwindow/stretch/aspect=%q\n", mode, aspect)
}

// A game is Godot, running with its bridge.
type game struct {
	testing.TB
	ctx context.Context
	dev *bridge.Device
	env []string
}

func launch(tb testing.TB, spec process.Spec) game {
	tb.Helper()
	spec = onDisplay(tb, spec)
	ctx, cancel := context.WithTimeout(tb.Context(), patience)
	tb.Cleanup(cancel)
	dev, err := bridge.Open(spec, "")
	must(tb, err)
	tb.Cleanup(func() { must(tb, dev.Close(context.WithoutCancel(ctx))) })
	_, err = dev.Launch(ctx, device.Launch{})
	must(tb, err)
	return game{tb, ctx, dev, spec.Env}
}

// await returns the game's output up to the words, and fails on a fault in a script.
func await(ctx context.Context, tb testing.TB, log device.Log, words string) string {
	tb.Helper()
	var out string
	for {
		must(tb, log.Read(ctx, func(c device.Chunk) { out += string(c.Data) }))
		if strings.Contains(out, "SCRIPT ERROR") || ctx.Err() != nil {
			tb.Fatalf("waiting for %q, the game printed:\n%s", words, out)
		}
		if strings.Contains(out, words) {
			return out
		}
		log.Wait(ctx)
	}
}

// start runs the game with no bridge folder.
func start(tb testing.TB, spec process.Spec) (context.Context, device.Log) {
	tb.Helper()
	spec = onDisplay(tb, spec)
	ctx, cancel := context.WithTimeout(tb.Context(), patience)
	tb.Cleanup(cancel)
	out := process.NewOutput()
	running, err := process.Start(spec, out)
	must(tb, err)
	tb.Cleanup(func() { must(tb, running.Stop(context.WithoutCancel(ctx))) })
	return ctx, out
}
