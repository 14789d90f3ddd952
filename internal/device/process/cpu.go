package process

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"midwatch/internal/device"
)

// tick is the unit of /proc/PID/stat, which Linux fixes whatever its own clock's rate.
const tick = 10 * time.Millisecond

// CPUTime returns the processor time that all of a game's processes have used.
// It does not overlap [Process.Stop].
func CPUTime(ctx context.Context, game *Process) (time.Duration, error) {
	if game == nil {
		return 0, device.ErrNoGame
	}
	return game.cpuTime(ctx)
}

// CPUTimeInStat reads the text of a /proc/PID/stat for the time that the process
// has used, with that of the children that it has waited for.
func CPUTimeInStat(stat string) (used time.Duration, _ error) {
	// Field 2 is a name in brackets that may hold anything, and 14 to 17 are the times.
	rest := strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
	if len(rest) < 15 {
		return 0, errors.New("/proc tells no processor time for the game")
	}
	for _, field := range rest[11:15] {
		ticks, err := strconv.ParseUint(field, 10, 37) // 43 years, and four of them fit a Duration
		if err != nil {
			return 0, err
		}
		used += time.Duration(ticks) * tick
	}
	return used, nil
}
