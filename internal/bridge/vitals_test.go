package bridge_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"midwatch/internal/bridge/wire"
)

func TestFrameTimes(t *testing.T) {
	p := newPuppet(t)
	for want, reply := range map[string]wire.Reply{
		"[16.7ms 1s] <nil>": {FrameMicros: []int64{16700, 1e6}},
		"[] <nil>":          {},
		"no frame takes -1": {FrameMicros: []int64{5, -1}},
		"no frame times":    {Error: "unknown op frames"},
	} {
		var times []time.Duration
		asking := p.start(func(ctx context.Context) (err error) {
			times, _, err = p.dev.FrameTimes(ctx, 0)
			return err
		})
		reply.ID = p.take().ID
		p.answer(reply)
		err := asking.wait()
		if got := fmt.Sprint(times, err); !strings.Contains(got, want) || errors.Is(err, errors.ErrUnsupported) != (reply.Error != "") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	p.stillWorks()
}
