package forecast

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadHistory reads a CSV file with the columns run, case and seconds. Runs
// are in the order of their numbers or dates or, unless all have one, of the file. A
// case's rows in one run add up.
func ReadHistory(path string) ([]Run, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("%w; name a CSV file with the columns run, case and seconds", err)
	}
	t, err := openTable(text)
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", path, err)
	}
	var runs []Run
	runAt, keys, current := map[string]int{}, map[string]string{}, -1
	for {
		id, name, seconds, err := t.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, t.line, err)
		}
		if current < 0 || runs[current].ID != id {
			room, known := 0, false
			if current >= 0 {
				room = len(runs[current].Timings)
			}
			if current, known = runAt[id]; !known {
				current, runAt[id] = len(runs), len(runs)
				runs = append(runs, Run{id, make([]Timing, 0, room)})
			}
		}
		key, known := keys[name]
		if !known {
			key = strings.ToLower(name)
			keys[name] = key
		}
		runs[current].Timings = append(runs[current].Timings, Timing{Part{Key: key}, seconds})
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s:%d: no row follows the header; add one for each case of each run", path, t.line)
	}
	mergeRepeats(runs)
	sortByNumber(runs)
	return runs, nil
}

func mergeRepeats(runs []Run) {
	type place struct{ run, index int }
	latest := map[string]*place{}
	for r, run := range runs {
		kept := run.Timings[:0]
		for _, t := range run.Timings {
			p := latest[t.Key]
			if p == nil {
				p = &place{}
				latest[t.Key] = p
			} else if p.run == r {
				kept[p.index].Seconds += t.Seconds
				continue
			}
			*p, kept = place{r, len(kept)}, append(kept, t)
		}
		runs[r].Timings = kept
	}
}

func sortByNumber(runs []Run) {
	number := func(r Run) int {
		n, _ := strconv.Atoi(r.ID)
		return n
	}
	if !slices.ContainsFunc(runs, func(r Run) bool { return number(r) == 0 && r.ID != "0" }) {
		slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(number(a), number(b)) })
	} else if !slices.ContainsFunc(runs, func(r Run) bool { return !isoDate.MatchString(r.ID) }) {
		slices.SortFunc(runs, func(a, b Run) int { return cmp.Compare(a.ID, b.ID) })
	}
}

var isoDate = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d{8}[-_T])`)

// ReadCases reads a file with one case on each line.
func ReadCases(path string) ([]Planned, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("%w; name a file with one case on each line", err)
	}
	var plan []Planned
	listed := map[string]bool{"": true}
	for line := range bytes.Lines(text) {
		key := strings.ToLower(strings.TrimSpace(string(line)))
		if len(key) > 1 && key[0] == '"' && key[len(key)-1] == '"' { // as a spreadsheet saves it
			key = strings.ReplaceAll(key[1:len(key)-1], `""`, `"`)
		}
		if header := key == "case" && plan == nil; !header && !listed[key] {
			listed[key], plan = true, append(plan, Planned{Part: Part{Key: key}})
		}
	}
	if len(plan) == 0 {
		return nil, fmt.Errorf("%s:1: no case is listed; put one on each line", path)
	}
	return plan, nil
}

// readText reads UTF-8, UTF-16 or Windows-1252, with any kind of line end.
func readText(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err == nil && !utf8.Valid(text) {
		text, _, err = transform.Bytes(unicode.BOMOverride(charmap.Windows1252.NewDecoder()), text)
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), err
}
