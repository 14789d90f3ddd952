package sheet

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/xuri/excelize/v2"
)

func (w workbook) with(additions map[*table]addition) ([]byte, error) {
	for t, rows := range additions {
		if err := w.add(t, rows); err != nil {
			return nil, fmt.Errorf("tab %q: %w", t.name, err)
		}
	}
	buffer, err := w.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return buffer.Bytes(), nil
}

// add writes cells as text, each in the style of its row's title.
func (w workbook) add(t *table, rows addition) error {
	first, last := letter(t.width), letter(t.width+len(resultHeadings)-1)
	w.widenFilter(t.name, t.width+len(resultHeadings)-1)
	for _, n := range slices.Sorted(maps.Keys(rows)) {
		name := func(column int) string { return fmt.Sprint(letter(column), n) }
		style, err := w.GetCellStyle(t.name, name(t.title))
		for i, text := range rows[n] {
			err = errors.Join(err, w.SetCellStr(t.name, name(t.width+i), text))
		}
		if err = errors.Join(err, w.SetCellStyle(t.name, name(t.width), name(t.width+len(rows[n])-1), style)); err != nil {
			return err
		}
	}
	const wide = 20 // characters; fits a reason, and "300 of 300 cycles"
	// Many sheets hide their unused columns.
	return errors.Join(w.SetColWidth(t.name, first, last, wide), w.SetColVisible(t.name, first+":"+last, true))
}

var filterRef = regexp.MustCompile(`(autoFilter\s[^>]*?\bref=["'][$A-Z]+\d+:\$?)([A-Z]+)`)

// widenFilter takes a tab's filter up to a column, so that sorting moves the verdicts with their rows.
// It must come before any cell is set, which parses the tab. AutoFilter would drop the filter's criteria.
func (w workbook) widenFilter(tab string, column int) {
	name := w.partOf(tab)
	w.Pkg.Store(name, filterRef.ReplaceAllFunc(w.part(name), func(ref []byte) []byte {
		m := filterRef.FindSubmatch(ref)
		right, _ := excelize.ColumnNameToNumber(string(m[2]))
		return slices.Concat(m[1], []byte(letter(max(right-1, column))))
	}))
}

// unsortable returns a note for each table whose sorting would leave the added cells behind.
func (w workbook) unsortable(tab string) (notes []string) {
	tables, _ := w.GetTables(tab) // one that cannot be read is copied as it is
	for _, t := range tables {
		notes = append(notes, fmt.Sprintf("tab %q: the verdicts stand beside the table %q; resize it over them before you sort it", tab, t.Name))
	}
	return notes
}
