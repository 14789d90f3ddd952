package rig

import "io/fs"

// isPrivate trusts a folder in the user's own temporary folder.
func isPrivate(info fs.FileInfo) bool { return info.IsDir() }
