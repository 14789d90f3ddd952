//go:build unix

package evidence

import "golang.org/x/sys/unix"

func diskSpace(dir string) (disk, error) {
	var s unix.Statfs_t
	err := unix.Statfs(dir, &s)
	block := int64(s.Bsize) //nolint:unconvert // its type differs between systems
	return disk{size: int64(s.Blocks) * block, free: int64(s.Bavail) * block}, err
}
