package process

import (
	"path/filepath"
	"runtime"
)

// HomeEnv returns the variables that make dir a program's home folder,
// including those by which the user's own settings would lead it out again.
func HomeEnv(dir string) []string {
	under := func(name, path string) string { return name + "=" + filepath.Join(dir, path) }
	if runtime.GOOS == "windows" {
		return []string{under("HOME", ""), under("USERPROFILE", ""), under("APPDATA", "AppData/Roaming"), under("LOCALAPPDATA", "AppData/Local")}
	}
	return []string{
		under("HOME", ""), under("XDG_CONFIG_HOME", ".config"), under("XDG_CACHE_HOME", ".cache"),
		under("XDG_DATA_HOME", ".local/share"), under("XDG_STATE_HOME", ".local/state"),
	}
}
