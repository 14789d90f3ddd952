//go:build !linux

package process

import (
	"context"

	ps "github.com/shirou/gopsutil/v4/process"
)

// memory sums the resident sizes of the program and its descendants.
func (p *Process) memory(ctx context.Context) (bytes int64, _ error) {
	seen := map[int32]bool{} // a reused id can make a process its own ancestor
	for queue := []*ps.Process{{Pid: int32(p.pid)}}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		if seen[next.Pid] {
			continue
		}
		seen[next.Pid] = true
		info, err := next.MemoryInfoWithContext(ctx)
		if err == nil {
			bytes += int64(info.RSS)
		} else if len(seen) == 1 { // a child may just have ended
			return 0, err
		}
		children, _ := next.ChildrenWithContext(ctx)
		queue = append(queue, children...)
	}
	return bytes, nil
}
