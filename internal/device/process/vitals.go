package process

import (
	"cmp"
	"context"

	"github.com/shirou/gopsutil/v4/disk"

	"midwatch/internal/event"
)

// Vitals reads the free storage at the spec's folder and, unless game is nil or
// has ended, the memory of all its processes. It does not overlap [Process.Stop].
func Vitals(ctx context.Context, spec Spec, game *Process) (v event.Vitals) {
	if usage, err := disk.UsageWithContext(ctx, cmp.Or(spec.Dir, ".")); err != nil {
		v.Missed = append(v.Missed, "free storage: "+err.Error())
	} else {
		v.Storage = new(int64(usage.Free))
	}
	if game == nil {
		return v
	}
	bytes, err := game.memory(ctx)
	select {
	case <-game.done: // what was read is of no game
	default:
		if err != nil {
			v.Missed = append(v.Missed, "the game's memory: "+err.Error())
		} else if bytes > 0 {
			v.Memory = &bytes
		}
	}
	return v
}
