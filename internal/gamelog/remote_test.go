package gamelog

import (
	"context"
	"hash/crc32"
	"os"
	"testing"

	"midwatch/internal/device"
)

// farStorage is this host's disk, as a device's is seen: by name, with no file held open.
type farStorage struct{}

func (farStorage) Stat(_ context.Context, path string) (device.FileInfo, error) {
	info, err := hostDisk{}.stat(path)
	info.ID = uint64(crc32.ChecksumIEEE([]byte(path)))
	return info.FileInfo, err
}

func (farStorage) List(_ context.Context, folder string) ([]string, error) {
	return hostDisk{}.list(folder)
}

func (farStorage) ReadAt(_ context.Context, path string, offset, n int64) ([]byte, error) {
	data, err := os.ReadFile(path)
	data = data[min(offset, int64(len(data))):]
	return data[:min(n, int64(len(data)))], err
}

func TestAFileOnADevice(t *testing.T) {
	d := newFolder(t)
	d.write("game.log", "banner\nold\nolder\n")
	b := watchOnDemand(t, FilesOn(t.Context(), farStorage{}, d.path("*.log")))
	b.launch()
	d.write("game.log", "banner\nnew\n")
	b.want("1 banner", "1 new")
	b.input()
	d.add("game.log", "more\n")
	b.want("2 more")
	d.rename("game.log", "game.old")
	b.want("gap", "unreadable")
	d.write("game.log", "again\n")
	b.want("2 again", "readable")
}
