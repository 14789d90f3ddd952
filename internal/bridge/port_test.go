package bridge

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"midwatch/internal/bridge/wire"
)

// scripted returns a socket whose game answers the Nth request with the Nth
// line, in which ID stands for its id. It withholds an empty one, and hangs up at EOF.
func scripted(t *testing.T, lines ...string) *socket {
	script := make(chan string, len(lines))
	for _, line := range lines {
		script <- line
	}
	s := &socket{dial: func(context.Context) (net.Conn, error) {
		ours, game := net.Pipe()
		go func() {
			defer game.Close()
			for requests := wire.Lines(game); requests.Scan(); {
				req, _ := wire.Decode[wire.Request]("the line", requests.Bytes())
				if line := <-script; line == "EOF" {
					return
				} else if line != "" {
					_, _ = fmt.Fprintln(game, strings.ReplaceAll(line, "ID", req.ID))
				}
			}
		}()
		return ours, nil
	}}
	t.Cleanup(s.hangUp)
	return s
}

func TestPortRecoversFromEachFault(t *testing.T) {
	const good = `{"id":"ID"}`
	game := client(scripted(t, "", good, `{"id":"0"}`, good, "[", good, "EOF", good).call)
	brief, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if err := game.Ping(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a withheld reply gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for i, want := range []string{"<nil>", "carries the id", "<nil>", "wrongly", "<nil>", "<nil>"} {
		if got := fmt.Sprint(game.Ping(ctx)); !strings.Contains(got, want) {
			t.Errorf("ping %d gave %s, want %s", i, got, want)
		}
	}
}
