package rig

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/gamelog"
)

// Files lists the files that stand at one of the platform's named paths.
func (r *Rig) Files(ctx context.Context, name string) (map[string]device.FileInfo, error) {
	pattern, ok := r.platform.Files[name]
	if !ok {
		return nil, fmt.Errorf("platform %s has no path for it under `files`", r.platform.Name)
	}
	storage, _ := r.Device.(device.Storage)
	return gamelog.Glob(ctx, storage, inHome(r.home.dir, pattern))
}

// FileNames lists the platform's named paths.
func (r *Rig) FileNames() []string { return slices.Sorted(maps.Keys(r.platform.Files)) }

// FileGrain is how far a file's time may be out.
func (r *Rig) FileGrain() time.Duration {
	if _, remote := r.Device.(device.Storage); remote {
		return time.Second
	}
	return 0
}
