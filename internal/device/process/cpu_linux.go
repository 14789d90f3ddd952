package process

import (
	"context"
	"fmt"
	"os"
	"time"

	"midwatch/internal/device"
)

func (p *Process) cpuTime(context.Context) (used time.Duration, err error) {
	err = device.ErrNoGame
	for _, member := range p.group.members() {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", member.pid)) // one may just have ended
		if own, unread := CPUTimeInStat(string(stat)); unread == nil {
			used, err = used+own, nil
		}
	}
	return used, err
}
