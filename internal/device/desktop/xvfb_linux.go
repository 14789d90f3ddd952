package desktop

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	mathrand "math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
)

// xvfbStart is a hundred times what Xvfb takes on an idle machine.
const xvfbStart = 20 * time.Second

// authorityName starts the name of a private display's cookie file.
const authorityName = "midwatch-xauthority-%d-"

// An xvfb is a private X server. Only who can read its authority file can
// connect to it.
type xvfb struct {
	display
	number  int
	process *process.Process
}

func startXvfb(ctx context.Context, size image.Point, config Config) (*xvfb, error) {
	// Servers that start together race to make this folder, and the loser has no socket.
	if dir := filepath.Dir(socketPrefix); os.Mkdir(dir, 0o700) == nil {
		_ = os.Chmod(dir, os.ModeSticky|0o777) // the server says so if it cannot use it
	}
	number := freeDisplayNumber()
	authority, err := writeAuthority(config.Scratch, number)
	if err != nil {
		return nil, fmt.Errorf("writing the private display's cookie: %w; point TMPDIR at a folder with room", err)
	}
	x := &xvfb{display: display{name: ":" + strconv.Itoa(number), authority: authority}, number: number}
	out := process.NewOutput()
	x.process, err = process.Start(process.Spec{Command: []string{
		"Xvfb", x.name, "-displayfd", "1", "-auth", authority, "-nolisten", "tcp", "-noreset",
		"-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y),
		"-s", "0", // no screen saver
	}, Env: config.ServerEnv}, out)
	if errors.Is(err, exec.ErrNotFound) {
		err = errors.New("a private display needs Xvfb, which is not on PATH: install it (apt-get install xvfb, or dnf install xorg-x11-server-Xvfb)")
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(authority))
	}
	if err := x.awaitReady(ctx, out); err != nil {
		return nil, errors.Join(err, x.stop(ctx))
	}
	return x, nil
}

// freeDisplayNumber picks a number that has no socket. Xvfb can pick one itself,
// but from a network namespace of its own it would take :0 and replace the
// socket of the server that has it.
func freeDisplayNumber() int {
	for {
		number := 1000 + mathrand.IntN(50000) // at random, so that two runs do not race
		if _, err := os.Lstat(socketPrefix + strconv.Itoa(number)); err != nil {
			return number
		}
	}
}

func writeAuthority(dir string, number int) (path string, err error) {
	file, err := os.CreateTemp(dir, fmt.Sprintf(authorityName, number)) // for its owner alone
	if err != nil {
		return "", err
	}
	cookie := make([]byte, 16)
	rand.Read(cookie)
	_, err = file.Write(authorityEntry(number, cookie))
	if err := errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// awaitReady waits for the line with the display's number, which -displayfd
// prints once the server takes connections.
func (x *xvfb) awaitReady(ctx context.Context, out device.Log) error {
	waiting, cancel := context.WithTimeout(ctx, xvfbStart)
	defer cancel()
	go func() {
		<-x.process.Done()
		cancel()
	}()
	var said strings.Builder
	for waiting.Err() == nil {
		out.Wait(waiting)
		if err := out.Read(ctx, func(c device.Chunk) { said.Write(c.Data) }); err != nil {
			return err
		}
		if slices.Contains(strings.Split(said.String(), "\n"), strconv.Itoa(x.number)) {
			return nil
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return fmt.Errorf("the private display did not start: check the headless size, and that Xvfb runs by hand; it said %.400q", said.String())
}

func (x *xvfb) stop(ctx context.Context) error {
	err := x.process.Stop(ctx)
	_ = os.Remove(socketPrefix + strconv.Itoa(x.number)) // only a killed server leaves it
	return errors.Join(err, os.RemoveAll(x.authority))
}

// Sweep removes the sockets of the private displays that had their files in
// the folder, and were killed.
func Sweep(ctx context.Context, scratch string) {
	files, _ := os.ReadDir(scratch)
	for _, file := range files {
		var a address
		if _, err := fmt.Sscanf(file.Name(), authorityName, &a.number); err != nil {
			continue
		}
		// The number may have gone to another server since.
		if socket, err := a.dial(ctx); err == nil {
			socket.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			_ = os.Remove(socketPrefix + strconv.Itoa(a.number)) // one that stays only takes up its number
		}
	}
}
