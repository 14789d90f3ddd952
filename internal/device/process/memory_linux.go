package process

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
)

// memory sums proportional set sizes, in which a page that processes share counts once.
func (p *Process) memory(context.Context) (bytes int64, _ error) {
	for _, member := range p.group.members() {
		rollup, err := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", member.pid))
		if errors.Is(err, fs.ErrPermission) {
			return 0, errors.New("one of its processes may not be inspected")
		}
		var kB int64
		_, rest, _ := strings.Cut(string(rollup), "\nPss:")
		_, _ = fmt.Sscan(rest, &kB) // one that has just ended holds nothing
		bytes += kB << 10
	}
	if bytes == 0 {
		return 0, errors.New("/proc has no smaps_rollup for it")
	}
	return bytes, nil
}
