// Package sheet reads a studio's case sheet, brings its rows into a suite, and
// writes a run's verdicts on a copy of it.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The bounds on a sheet.
const (
	maxBytes    = 64 << 20
	maxUnzipped = 256 << 20 // 50,000 rows of ten columns take about 25 MB
	maxRows     = 200_000   // that hold anything
	maxCells    = 10_000_000
	maxID       = 200  // characters
	maxTitle    = 2000 // characters
	headerDepth = 100  // the rows, of those that hold anything, in which the header is sought
	maxShown    = 20   // of a list of mistakes or notes
)

// Options say what cannot be told from the sheet itself. All may be empty.
type Options struct {
	IDColumn, TitleColumn string // a heading or a letter
	Tabs                  []string
	Encoding              string
}

// A Sheet is a case sheet that has been read.
type Sheet struct {
	Path  string
	Cases []Case
	Notes []string // what was passed over or assumed

	tables []*table // those with a header
	source source
}

// A Case is a row with an id.
type Case struct {
	ID, Title string

	table *table
	row   int
}

// A source can write itself again with more cells.
type source interface {
	with(additions map[*table]addition) ([]byte, error)
}

// An addition is the cells to put right of a table, by the row's number.
type addition map[int][]string

// A table is a tab, or all of a text file.
type table struct {
	name   string
	rows   []row // those that hold anything
	merges []merge
	width  int
	header
}

type row struct {
	n     int // from 1, as a spreadsheet shows it
	cells []string
}

// A merge is a block of cells. Rows count from 1, and columns from 0.
type merge struct{ top, left, bottom, right int }

func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return clean(r.cells[column])
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

// place names a row in a message.
func (t *table) place(row int) string {
	if t.name == "" {
		return fmt.Sprintf("row %d", row)
	}
	return fmt.Sprintf("tab %q, row %d", t.name, row)
}

// A budget counts what has been read against the bounds.
type budget struct{ rows, cells int }

func (b *budget) add(t *table, r row) error {
	b.cells += len(r.cells)
	if slices.ContainsFunc(r.cells, filled) {
		b.rows++
		t.rows, t.width = append(t.rows, r), max(t.width, len(r.cells))
	}
	if b.rows > maxRows || b.cells > maxCells {
		return fmt.Errorf("%s: a sheet may have at most %d rows and %d cells; split it", t.place(r.n), maxRows, maxCells)
	}
	return nil
}

// Read reads a workbook or a text file, and never changes it.
func Read(path string, opts Options) (*Sheet, error) {
	s := &Sheet{Path: path}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the sheet: %w", err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil, fmt.Errorf("%s: a sheet must be a plain file of at most %d MB", path, maxBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the sheet: %w", err)
	}
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) || slices.Contains([]string{".xls", ".xlsb", ".ods", ".numbers"}, ext):
		err = errors.New("this workbook has a password, or a format that cannot be read; save it as .xlsx with no password")
	case bytes.HasPrefix(data, []byte("PK\x03\x04")) || ext == ".xlsx":
		err = s.readWorkbook(data, opts)
	default:
		err = s.readText(data, opts)
	}
	if err == nil {
		err = s.findCases(opts)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// Some shortens a list of messages to as many as anyone reads.
func Some(list []string) []string {
	if len(list) <= maxShown {
		return list
	}
	return append(list[:maxShown:maxShown], fmt.Sprintf("and %d more", len(list)-maxShown))
}
