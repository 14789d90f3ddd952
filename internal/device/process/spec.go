package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// A Spec says what to run.
type Spec struct {
	// Command is the program and its arguments. A program with a path
	// separator is relative to Dir; a bare name is looked up on PATH.
	Command []string
	Dir     string
	Env     []string // NAME=value, added to the host's environment; later entries win
}

func (s Spec) command() (*exec.Cmd, error) {
	path, err := s.program()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: path, Args: s.Command, Dir: s.Dir}
	cmd.Env = append(cmd.Environ(), s.Env...)
	return cmd, nil
}

// program returns the absolute path of the spec's program.
func (s Spec) program() (string, error) {
	if len(s.Command) == 0 || s.Command[0] == "" {
		return "", errors.New("the command is empty: name the program to run")
	}
	name := s.Command[0]
	if !strings.ContainsRune(filepath.ToSlash(name), '/') {
		return search(name)
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.Dir, name)
	}
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	path, err := exec.LookPath(name)
	if errors.Is(err, fs.ErrPermission) {
		return "", fmt.Errorf("%w: make it executable with chmod +x", err)
	}
	if err != nil {
		return "", fmt.Errorf("%w: build the program, or correct its path in the command", err)
	}
	return path, nil
}

func search(name string) (string, error) {
	places := []string{name}
	if runtime.GOOS == "linux" {
		// Debian installs games here, and leaves both off root's PATH.
		places = append(places, "/usr/games/"+name, "/usr/local/games/"+name)
	}
	for _, place := range places {
		if path, err := exec.LookPath(place); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s: %w: install it, or write its path, such as .%c%[1]s", name, exec.ErrNotFound, os.PathSeparator)
}
