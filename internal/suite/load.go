package suite

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/text/unicode/norm"

	"midwatch/internal/device"
)

// Options are what a suite takes from outside its folder.
type Options struct {
	// Lookup gives the value of ${NAME}. It comes before the device, and may be nil.
	Lookup func(name string) (string, bool)
	// Environment gives the values that neither Lookup nor the device does. It may be nil.
	Environment func(name string) (string, bool)
	// Device is the key under `devices` to load the suite for, listed or not. If it is empty,
	// any device's value stands in for one that is not set: such a suite is for reading, not for running.
	Device string
	// AllowEmpty accepts a suite with no case, for whoever is about to write the first.
	AllowEmpty bool
	// Elsewhere leaves a variable that is not set as it is written, for the host that will run
	// the suite, and does not judge the value that holds it. Such a suite is not for running here.
	Elsewhere bool
	// Templates is shared with other loads. It may be nil.
	Templates *Templates
}

// Load reads the suite at path, which is its folder or its suite file. The
// mistakes in a suite come all at once, as [Problems]; any other error means
// that there is no suite to read.
func Load(path string, opts Options) (*Suite, error) {
	file, err := suiteFile(path)
	if err != nil {
		return nil, err
	}
	l := readFiles(file, opts)
	name, root := l.suite.File, l.suite.written.root
	l.checkGatedCases()
	if len(l.suite.Cases) == 0 && len(l.problems) == 0 && !opts.AllowEmpty {
		l.fail(root.Position, "the suite has no cases", "List them under `cases:`, or in files such as cases/shop.yaml.")
	}
	l.abilities()
	l.checkVariables()
	l.checkFiles()
	l.loadImages()

	if len(l.problems) > 0 {
		if len(l.problems) >= maxProblems {
			l.problems.add(Position{File: name}, fmt.Sprintf("only the first %d mistakes are shown", maxProblems), "Mend these, then check again.")
		}
		return nil, l.suite.present(l.problems, false)
	}
	l.suite.Hash = hex.EncodeToString(l.hash.Sum(nil))
	return l.suite, nil
}

// Skim reads what it can of a suite's names, quickly and whatever its mistakes. It
// reads no image and fills in no outside variable, so the suite is not for running.
func Skim(path string) *Suite {
	file, err := suiteFile(path)
	if err != nil {
		return &Suite{}
	}
	return readFiles(file, Options{Elsewhere: true}).suite
}

// readFiles reads the suite file and the files of cases.
func readFiles(file string, opts Options) *loader {
	l := newLoader(filepath.Dir(file), opts)
	name := filepath.Base(file)
	root := l.parseFile(name)
	l.suite.File, l.suite.written = name, written{root: root, images: map[*Image][]byte{}, targets: l.targets, lookup: l.lookup}
	l.blind = root.kind != mappingNode
	l.settings(root)
	l.caseFiles()
	return l
}

// A loader builds a suite from its files. Its readers report what is wrong
// and go on with a zero value, so that one mistake hides no other.
type loader struct {
	suite    *Suite
	lookup   func(string) (string, bool)
	problems problemSet
	hash     hash.Hash
	probe    *probe // nil unless a schema is being made

	// blind is set when the suite file cannot be read. The case files are still
	// checked, but not against the names that it would have declared.
	blind bool
	// deferred holds the values that use a variable which is set elsewhere. It is nil unless that is allowed.
	deferred map[Position]bool

	verbs      []verb
	keys       map[string]device.Key
	targets    map[string]*Target
	screens    map[string]*Screen
	routines   map[string]*routine
	call       call     // of the innermost routine that is being read
	callBytes  int      // spent on routines with arguments
	scope      Scope    // of the case that is being read
	calling    []string // the routines that are being read, outermost first
	chain      outline  // of the last case that runs, after those that it follows on from
	ids        map[string]Position
	gated      []gatedCase
	patterns   map[string]*regexp.Regexp
	logKeys    map[string]bool // the patterns under log that are written, even if wrongly
	hidden     []string        // the secrets' values
	images     []imageUse
	fileUses   []fileUse
	gallery    *gallery
	imageNames func() []string
}

func newLoader(dir string, opts Options) *loader {
	l := &loader{
		suite: &Suite{
			Name: norm.NFC.String(filepath.Base(dir)),
			Dir:  dir,
			Limits: Limits{
				Find: 10 * time.Second, Within: 30 * time.Second, React: 3 * time.Second, Stall: time.Minute,
				Launch: 2 * time.Minute, Case: 5 * time.Minute, Cycle: time.Hour, Offline: 10 * time.Minute,
			},
			Gates:   Gates{Passes: 1},
			sources: map[string][]string{},
		},
		problems:   problemSet{},
		keys:       keyNames(),
		hash:       sha256.New(),
		targets:    map[string]*Target{},
		screens:    map[string]*Screen{},
		routines:   map[string]*routine{},
		ids:        map[string]Position{},
		patterns:   map[string]*regexp.Regexp{},
		logKeys:    map[string]bool{},
		gallery:    newGallery(opts.Templates),
		imageNames: imageNames(dir),
	}
	if opts.Elsewhere {
		l.deferred = map[Position]bool{}
	}
	l.verbs = l.verbTable()
	s := l.suite
	s.Device.Key, l.lookup = opts.Device, func(name string) (string, bool) { return opts.lookup(s, name) }
	return l
}

func (l *loader) fail(at Position, message, remedy string) {
	if len(l.call.values) > 0 {
		message += ", with the arguments at " + l.call.at.String()
	}
	if !l.full() && !l.deferred[at] {
		l.problems.add(at, message, remedy)
	}
}

func (l *loader) full() bool { return len(l.problems) >= maxProblems }

// Stat describes what is at a suite's path, or says how to name a suite.
func Stat(path string) (os.FileInfo, error) {
	info, err := os.Stat(filepath.Clean(path))
	if err != nil {
		return nil, fmt.Errorf("cannot open the suite %q: %w; name a suite's folder or its suite.yaml", path, cause(err))
	}
	return info, nil
}

// suiteFile returns the absolute path of the suite file that path stands for.
func suiteFile(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", fmt.Errorf("cannot find the suite %q: %w", path, err)
	}
	info, err := Stat(path)
	if err != nil {
		return "", err
	}
	if !info.IsDir() {
		return abs, nil
	}
	long, short := filepath.Join(abs, "suite.yaml"), filepath.Join(abs, "suite.yml")
	switch {
	case exists(long) && exists(short):
		return "", fmt.Errorf("%q holds both suite.yaml and suite.yml; remove one, or name the one that you mean", abs)
	case exists(long):
		return long, nil
	case exists(short):
		return short, nil
	default:
		return "", fmt.Errorf("%q holds no suite.yaml; name a suite's folder, or start one with `midwatch init DIR` or `midwatch demo --export DIR`", abs)
	}
}
