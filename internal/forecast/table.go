package forecast

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A table is the rows under a history's header.
type table struct {
	reader             *csv.Reader
	run, name, seconds int // columns
	width              int
	above, line        int // the lines down to the header, and the latest row's
}

// openTable finds the header, and with it the separator.
func openTable(text []byte) (*table, error) {
	const titleLines = 20
	number := 0
	for line := range bytes.Lines(text) {
		if text, number = text[len(line):], number+1; number > titleLines {
			break
		}
		for _, comma := range ",;\t|" {
			header, _ := newReader(bytes.ToLower(line), comma).Read()
			column := func(name string) int {
				return slices.IndexFunc(header, func(h string) bool { return strings.TrimSpace(h) == name })
			}
			t := table{newReader(text, comma), column("run"), column("case"), column("seconds"), len(header), number, number}
			if min(t.run, t.name, t.seconds) >= 0 {
				return &t, nil
			}
		}
	}
	return nil, errors.New("no header names the columns run, case and seconds; begin the file with `run,case,seconds`")
}

func newReader(text []byte, comma rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.LazyQuotes, r.TrimLeadingSpace = comma, -1, true, true, comma != '\t'
	return r
}

// next returns the next row that is not empty.
func (t *table) next() (run, name string, seconds float64, err error) {
	filled := func(field string) bool { return strings.TrimSpace(field) != "" }
	var row []string
	for !slices.ContainsFunc(row, filled) {
		if row, err = t.reader.Read(); err != nil {
			return "", "", 0, err
		}
	}
	line, _ := t.reader.FieldPos(0)
	t.line = t.above + line
	if len(row) <= max(t.run, t.name, t.seconds) || len(row) > t.width && slices.ContainsFunc(row[t.width:], filled) {
		return "", "", 0, fmt.Errorf("the header has %d fields and this row %d; fill each column, and put a value that holds %q in double quotes", t.width, len(row), t.reader.Comma)
	}
	if run, name = strings.TrimSpace(row[t.run]), strings.TrimSpace(row[t.name]); run == "" || name == "" {
		return "", "", 0, errors.New("the run or the case is empty; fill in both, or delete the row")
	}
	seconds, err = parseSeconds(row[t.seconds])
	return run, name, seconds, err
}

// parseSeconds takes the last point or comma for the decimal one, and the other kind for grouping.
func parseSeconds(field string) (float64, error) {
	const most = 1e9
	text := strings.TrimSpace(field)
	if comma := strings.LastIndexByte(text, ','); comma > strings.LastIndexByte(text, '.') {
		text = strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	} else if comma >= 0 {
		text = strings.ReplaceAll(text, ",", "")
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 0 && seconds <= most {
		return seconds, nil
	}
	return 0, fmt.Errorf("%.40q is not a number of seconds; write one such as 12.5, or delete the row", field)
}
