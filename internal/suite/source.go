package suite

import "path/filepath"

// Files returns the absolute paths of the YAML files of the suite at path, in
// the order in which they load. The suite need not be free of mistakes.
func Files(path string) ([]string, error) {
	file, err := suiteFile(path)
	if err != nil {
		return nil, err
	}
	return FilesBeside(file)
}

// FilesBeside is [Files] for a suite file that need not exist yet.
func FilesBeside(file string) ([]string, error) {
	l := newLoader(filepath.Dir(file), Options{})
	files := []string{file}
	for _, name := range l.yamlFiles(caseFolder) {
		files = append(files, filepath.Join(l.suite.Dir, name))
	}
	if len(l.problems) > 0 {
		return nil, l.suite.present(l.problems, false)
	}
	return files, nil
}
