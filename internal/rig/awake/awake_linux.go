package awake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"
)

func hold(ctx context.Context) (func(), error) {
	// A user who is not at the seat, as over ssh, may only hold off idleness.
	release, err := inhibit(ctx, "idle:sleep")
	if err != nil && ctx.Err() == nil {
		release, err = inhibit(ctx, "idle")
	}
	if err != nil && lacksLogind(err) {
		return func() {}, nil
	}
	return release, err
}

// lacksLogind reports whether the error means that there is nobody to ask: no
// systemd, no system bus, or no logind on it. The status is the same for a refusal.
func lacksLogind(err error) bool {
	return errors.Is(err, exec.ErrNotFound) ||
		regexp.MustCompile(`Failed to connect to .*bus|not provided by any \.service|not been booted with systemd`).MatchString(err.Error())
}

// inhibit has systemd-inhibit hold a lock for as long as cat runs. That ends
// when its input is closed, which the system does if this process is killed.
func inhibit(ctx context.Context, what string) (release func(), err error) {
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	cmd := exec.CommandContext(life, "systemd-inhibit", "--what="+what, "--who=midwatch", "--why=A regression run", "--mode=block", "cat")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of Ctrl-C, and of a terminal to ask for a password on
	cmd.WaitDelay = time.Second
	var said strings.Builder
	cmd.Stderr = &said
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err = errors.Join(inErr, outErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		end()
		return nil, err
	}
	release = func() {
		in.Close()
		end()
		_ = cmd.Wait() // it was told to end
	}

	// The echo shows that cat runs, and so that the lock is held.
	giveUp := context.AfterFunc(ctx, func() { out.Close() })
	defer giveUp()
	if _, err = in.Write([]byte{'\n'}); err == nil {
		_, err = out.Read(make([]byte, 1))
	}
	if err != nil {
		release()
		return nil, fmt.Errorf("systemd-inhibit took no lock (%w) and said %.300q", cmp.Or(ctx.Err(), err), strings.TrimSpace(said.String()))
	}
	return release, nil
}
