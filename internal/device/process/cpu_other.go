//go:build !linux

package process

import (
	"context"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"
)

func (p *Process) cpuTime(ctx context.Context) (time.Duration, error) {
	return treeTime(ctx, &ps.Process{Pid: int32(p.pid)}, map[int32]bool{})
}

// treeTime keeps track of what it has seen, since a reused id can make a process its own ancestor.
func treeTime(ctx context.Context, root *ps.Process, seen map[int32]bool) (time.Duration, error) {
	seen[root.Pid] = true
	times, err := root.TimesWithContext(ctx)
	if err != nil {
		return 0, err
	}
	used := time.Duration((times.User + times.System) * float64(time.Second))
	children, _ := root.ChildrenWithContext(ctx)
	for _, child := range children {
		if !seen[child.Pid] {
			more, _ := treeTime(ctx, child, seen) // it may just have ended
			used += more
		}
	}
	return used, nil
}
