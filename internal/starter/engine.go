package starter

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
)

// An engine is known by the name of a file of the game's, or by a line that it logs.
type engine struct {
	format     gamelog.Format
	file, line *regexp.Regexp
}

var engines = []engine{
	{"unity", regexp.MustCompile(`^(?:unityplayer\.(?:so|dll|dylib)|libunity\.so|globalgamemanagers)$`), regexp.MustCompile(`^Initialize engine version: |^\[UnityMemory\]|^UnityEngine\.`)},
	{"unreal", regexp.MustCompile(`^(?:lib(?:ue4|unreal)\.so|manifest_nonufsfiles_\w+\.txt)$`), regexp.MustCompile(`^(?:\[[\d.:\- ]+\])*LogInit: `)},
	{"godot", regexp.MustCompile(`^(?:godot.*|libgodot_android\.so|project\.godot)$`), regexp.MustCompile(`^Godot Engine v\d`)},
	{"cocos", regexp.MustCompile(`^libcocos\w*\.(?:so|dll)$`), regexp.MustCompile(`^\[LUA-print\]|^\s*cocos2d\.x\.version: `)},
	{"love", regexp.MustCompile(`^(?:lovec?(?:\.exe|\.dll)?|liblove.*\.so|.+\.love)$`), regexp.MustCompile(`^\[LOVE\] `)},
}

func engineOfFiles(names []string) gamelog.Format {
	for _, e := range engines {
		if slices.ContainsFunc(names, func(name string) bool { return e.file.MatchString(strings.ToLower(filepath.Base(name))) }) {
			return e.format
		}
	}
	return ""
}

func engineOfLines(lines []event.Line) gamelog.Format {
	for _, e := range engines {
		if slices.ContainsFunc(lines, func(l event.Line) bool { return e.line.MatchString(l.Text) }) {
			return e.format
		}
	}
	return ""
}

// engineOfCommand looks at a command's words, and at the files beside its program unless that is
// on the PATH, among those of other games.
func engineOfCommand(command []string, dir string) gamelog.Format {
	program := programPath(command, dir)
	if format := engineOfFiles(command); format != "" || program == "" {
		return format
	}
	stem := strings.TrimSuffix(program, filepath.Ext(program))
	if exists(stem + ".pck") {
		return "godot"
	}
	var names []string
	for _, folder := range []string{filepath.Dir(program), stem + "_Data", filepath.Join(program, "../../Frameworks")} {
		entries, _ := os.ReadDir(folder) // most games have only the first
		for _, entry := range entries {
			if strings.Contains(entry.Name(), ".") || folder != filepath.Dir(program) { // not a neighbouring program
				names = append(names, entry.Name())
			}
		}
	}
	return engineOfFiles(names)
}
