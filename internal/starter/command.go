package starter

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

// Words splits a command line as a shell would, and expands nothing. The path of a file is one word.
func Words(line string) ([]string, error) {
	if line = strings.TrimSpace(line); exists(line) {
		return []string{line}, nil
	}
	if os.PathSeparator == '\\' {
		line = strings.ReplaceAll(line, `\`, "/")
	}
	parser := shellwords.NewParser()
	words, err := parser.Parse(line)
	switch {
	case err != nil || parser.Position >= 0:
		return nil, fmt.Errorf("cannot split the command %q into words: close its quotes, and put pipes and redirections in a script, since no shell reads it", line)
	case len(words) == 0:
		return nil, errors.New("the command is empty: name the program that starts the game")
	}
	return words, nil
}

// programPath returns where a command's program is, or "" if it is looked up on the PATH.
func programPath(command []string, dir string) string {
	switch program := command[0]; {
	case filepath.IsAbs(program):
		return program
	case strings.Contains(filepath.ToSlash(program), "/"):
		return filepath.Join(dir, program)
	default:
		return ""
	}
}

// leansOn reports whether a command may need the folder in which it was typed.
func leansOn(command []string, dir string) bool {
	if rel, err := filepath.Rel(dir, filepath.Dir(programPath(command, dir))); err == nil && filepath.IsLocal(rel) {
		return true
	}
	return slices.ContainsFunc(command, func(word string) bool {
		if _, value, ok := strings.Cut(word, "="); ok {
			word = value
		}
		first, _, _ := strings.Cut(filepath.ToSlash(word), "/") // the rest may be a file that the game makes
		return first != "" && !filepath.IsAbs(word) && exists(filepath.Join(dir, first))
	})
}

// fromSuite writes a path so that it stays right when the suite and the game move together.
func fromSuite(suiteDir, path string) string {
	rel, err := filepath.Rel(suiteDir, path)
	if rel = filepath.ToSlash(rel); err != nil || strings.HasPrefix(rel, "../../../") {
		return filepath.ToSlash(path)
	}
	return rel
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
