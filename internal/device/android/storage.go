package android

import (
	"bytes"
	"context"
	"fmt"

	"midwatch/internal/device"
	"midwatch/internal/device/android/adb"
)

// Stat implements [device.Storage].
func (d *Device) Stat(ctx context.Context, name string) (info device.FileInfo, err error) {
	err = d.link.call(ctx, func(ctx context.Context, p adb.Phone) error {
		stat, err := p.Stat(ctx, name)
		info = device.FileInfo{ID: stat.Inode, Type: stat.Mode, Size: stat.Size, Modified: stat.Modified.Add(d.skew)}
		return err
	})
	return info, err
}

// List implements [device.Storage].
func (d *Device) List(ctx context.Context, folder string) (names []string, err error) {
	err = d.link.call(ctx, func(ctx context.Context, p adb.Phone) error {
		names, err = p.List(ctx, folder)
		return err
	})
	return names, err
}

// ReadAt implements [device.Storage]. The sync service has no offset, and tail
// reads its way there, so this uses dd, in the form that Android 8's takes too.
func (d *Device) ReadAt(ctx context.Context, name string, offset, n int64) ([]byte, error) {
	const block = 4096
	lead := offset % block
	var data bytes.Buffer
	err := d.link.stream(ctx, adb.Command("dd", "if="+name, fmt.Sprint("bs=", block),
		fmt.Sprint("skip=", offset/block), fmt.Sprint("count=", (lead+n+block-1)/block)), &data)
	data.Next(int(lead))
	return data.Next(int(n)), err
}
