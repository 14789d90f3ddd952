package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/dustin/go-humanize"
	"github.com/shirou/gopsutil/v4/disk"

	"midwatch/internal/device"
)

// recordRoom holds a night's record, which takes a few megabytes.
const recordRoom = 8e6

// Disk checks the room in a data folder, which need not exist, for the record
// and for a budget of evidence.
func Disk(ctx context.Context, data string, budget int64) (found Findings) {
	const name, remedy = "host disk", "Delete old runs, or choose another disk with --data."
	dir := data
	usage, err := disk.UsageWithContext(ctx, dir)
	for errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		usage, err = disk.UsageWithContext(ctx, dir)
	}
	if err != nil {
		found.add(name, device.Unchecked, fmt.Sprintf("%s: %v", data, err), "Choose another data folder with --data.")
		return found
	}
	room := int64(usage.Free)
	switch seen := free(room) + " for " + data; {
	case room < recordRoom:
		found.add(name, device.Fault, seen+", which is no room for the record", remedy)
	case room < budget:
		found.add(name, device.Warning, fmt.Sprintf("%s, and a run's pictures and logs may take %s", seen, humanize.Bytes(uint64(budget))), remedy)
	default:
		found.ok(name, "%s", seen)
	}
	return found
}
