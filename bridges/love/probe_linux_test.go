package love_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/needs"
)

const patience = 30 * time.Second

// A probe is the game in testdata, in real LÖVE, with its output on a pipe.
type probe struct {
	t      *testing.T
	folder wire.Folder
	output *bufio.Scanner
}

func launch(t *testing.T, env []string, args ...string) *probe {
	t.Helper()
	love := needs.Program(t, "love", "love")
	p := &probe{t: t, folder: wire.Folder(t.TempDir())}
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	cmd := exec.CommandContext(ctx, love, append([]string{"testdata/probe"}, args...)...)
	cmd.Env = append(os.Environ(), "SDL_VIDEODRIVER=offscreen", wire.EnvFolder+"="+string(p.folder))
	cmd.Env = append(cmd.Env, env...)
	pipe, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		cancel()
		_, _ = io.Copy(io.Discard, pipe)
		_ = cmd.Wait() // killed
	})
	p.output = bufio.NewScanner(pipe)
	return p
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p *probe) post(req wire.Request) {
	p.t.Helper()
	req.ID = "1"
	must(p.t, p.folder.Post(req))
}

func (p *probe) ask(req wire.Request) wire.Reply {
	p.t.Helper()
	p.post(req)
	for start := time.Now(); time.Since(start) < patience; time.Sleep(time.Millisecond) {
		reply, came, err := p.folder.Collect("1")
		must(p.t, err)
		if came {
			return reply
		}
	}
	p.t.Fatalf("no reply to %s", req.Op)
	return wire.Reply{}
}
