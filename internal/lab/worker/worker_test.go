package worker

import (
	"context"
	"testing"
	"time"
)

func TestAStoppedWorkerWaitsForItsLanesButNotForever(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := outlast(stopped, time.Minute, func() { time.Sleep(time.Millisecond) }); err != nil {
		t.Error(err)
	}
	if outlast(stopped, time.Millisecond, func() { <-t.Context().Done() }) == nil {
		t.Error("a lane that hangs was not told of")
	}
}
