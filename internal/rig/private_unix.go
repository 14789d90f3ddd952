//go:build unix

package rig

import (
	"io/fs"
	"os"
	"syscall"
)

// isPrivate reports whether this is a folder that only this user can change.
func isPrivate(info fs.FileInfo) bool {
	return info.IsDir() && info.Mode().Perm()&0o022 == 0 && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}
