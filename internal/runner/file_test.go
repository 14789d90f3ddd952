package runner

import (
	"testing"
	"time"

	"midwatch/internal/device"
)

func TestWhichDatesTellWhenAFileWasWritten(t *testing.T) {
	before := listing{at: time.Unix(1e9, 0)}
	for name, c := range map[string]struct {
		after, grain time.Duration
		want         bool
	}{
		"since the listing":      {time.Second, 0, true},
		"by a coarse clock":      {-10 * time.Millisecond, 0, true},
		"a copy of an old file":  {-time.Hour, 0, false},
		"by a phone's own clock": {time.Second, time.Second, false},
	} {
		if got := before.dates(device.FileInfo{Modified: before.at.Add(c.after)}, c.grain); got != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
}
