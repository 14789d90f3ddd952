// Package calibrate keeps the ledger of a suite's passes on a build that is
// known to be good, and tells from it whether the suite has converged.
package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"midwatch/internal/suite"
)

const stampLayout = "2006-01-02T15:04:05.000Z"

// A Ledger is a suite's calibration so far. Its file only grows, and each line
// stands alone, so that a merge may put them in any order.
type Ledger struct {
	Path   string
	Needed int // clean passes in a row; zero until the stop condition is written

	suite  *suite.Suite
	lines  []line // oldest first
	prints map[string]suite.Fingerprint
}

// A line is one fact about the pass that began at its stamp.
type line struct {
	stamp, kind string
	fields      map[string]string
}

// required lists the kinds of line, with the fields that each must have.
var required = map[string][]string{
	"stop": {"passes"}, "began": {"platform", "suite"}, "changed": {"what"}, "failed": {"case", "reason"}, "outside": {"case", "reason"},
	"resolved": {"case", "failed"}, "ended": {"result"}, "diagnosed": {"case", "cause", "fix"},
}

var (
	lineSyntax  = regexp.MustCompile(`^(\S+)\s+(\w+)((?:\s+\w+=(?:"(?:[^"\\]|\\.)*"|[^\s"]+))*)$`)
	fieldSyntax = regexp.MustCompile(`(\w+)=("(?:[^"\\]|\\.)*"|[^\s"]+)`)
	bareValue   = regexp.MustCompile(`^[\w.:/-]+$`)
	passedOver  = regexp.MustCompile(`^($|#|<{7}|={7}|>{7}|\|{7})`) // git's conflict markers too
)

// Open reads the ledger of a suite, which need not have one yet.
func Open(s *suite.Suite) (*Ledger, error) {
	name := "calibration.txt"
	if base := strings.TrimSuffix(s.File, filepath.Ext(s.File)); base != "suite" {
		name = base + "." + name
	}
	l := &Ledger{Path: filepath.Join(s.Dir, name), suite: s, prints: map[string]suite.Fingerprint{}}
	err := errors.Join(readLines(l.Path, l.take), readLines(l.printsPath(), l.takePrint))
	slices.SortStableFunc(l.lines, func(a, b line) int { return cmp.Compare(a.stamp, b.stamp) })
	if err == nil && l.Needed == 0 && len(l.lines) > 0 {
		err = fmt.Errorf("%s has lost its stop condition; restore it from version control, or delete it to start afresh", l.Path)
	}
	return l, err
}

func readLines(path string, take func(string) error) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file; move it away", path)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return err
	}
	for i, text := range strings.Split(string(data), "\n") {
		if text = strings.Trim(text, " \t\r\uFEFF"); passedOver.MatchString(text) {
			continue
		}
		if err := take(text); err != nil {
			return fmt.Errorf("%s:%d: %w; restore the line from version control, or start it with # if it is a comment", path, i+1, err)
		}
	}
	return nil
}

func (l *Ledger) take(text string) error {
	m := lineSyntax.FindStringSubmatch(text)
	if m == nil || required[m[2]] == nil {
		return errors.New("this is not a line of a ledger")
	}
	if _, err := time.Parse(stampLayout, m[1]); err != nil {
		return errors.New("the line does not start with a time")
	}
	next := line{m[1], m[2], map[string]string{}}
	for _, field := range fieldSyntax.FindAllStringSubmatch(m[3], -1) {
		next.fields[field[1]] = field[2]
		if value, err := strconv.Unquote(field[2]); err == nil {
			next.fields[field[1]] = value
		}
	}
	for _, key := range required[next.kind] {
		if next.fields[key] == "" {
			return fmt.Errorf("the line has no %s", key)
		}
	}
	if next.kind == "stop" {
		n, err := strconv.Atoi(next.fields["passes"])
		if err != nil || n < 1 {
			return errors.New("passes is not a number above zero")
		}
		l.Needed = max(l.Needed, n) // after a merge, the stricter holds
	}
	l.lines = append(l.lines, next)
	return nil
}

// format makes a line from keys and values in turn. It leaves out empty values.
func (l *Ledger) format(stamp, kind string, pairs ...string) string {
	text := fmt.Sprintf("%s %-9s", stamp, kind)
	for pair := range slices.Chunk(pairs, 2) {
		value := pair[1]
		if !slices.Contains([]string{"pass", "passes", "passed", "suite", "result", "failed", "reason", "run"}, pair[0]) { // midwatch's own words
			value = l.suite.Secrets.Mask(value)
		}
		if bareValue.MatchString(value) {
			text += " " + pair[0] + "=" + value
		} else if value != "" {
			text += " " + pair[0] + "=" + strconv.Quote(value)
		}
	}
	return text
}

// write adds lines to the ledger, in one write.
func (l *Ledger) write(lines ...string) error {
	for _, text := range lines {
		if !passedOver.MatchString(text) {
			if err := l.take(text); err != nil {
				return err
			}
		}
	}
	return appendLines(l.Path, lines...)
}

func appendLines(path string, lines ...string) error {
	text := strings.Join(lines, "\n") + "\n"
	old, _ := os.ReadFile(path) // it may be new
	if len(old) > 0 && old[0] >= 0xFE {
		return fmt.Errorf("%s was saved as UTF-16; save it as UTF-8", path)
	}
	if len(old) > 0 && old[len(old)-1] != '\n' {
		text = "\n" + text
	}
	if strings.Contains(string(old), "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write the ledger: %w", err)
	}
	_, err = f.WriteString(text)
	return errors.Join(err, f.Sync(), f.Close())
}
