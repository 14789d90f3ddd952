package sheet

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

type workbook struct{ *excelize.File }

func (s *Sheet) readWorkbook(data []byte, opts Options) error {
	// With equal limits all stays in memory, so there is nothing to close.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil {
		return fmt.Errorf("this is no .xlsx workbook of at most %d MB unpacked (%w); save it again, or as CSV", maxUnzipped>>20, err)
	}
	w, tabs := workbook{file}, file.GetSheetList()
	s.source = w
	among := func(names []string, name string) bool {
		return slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(clean(n), clean(name)) })
	}
	for _, tab := range opts.Tabs {
		if !among(tabs, tab) {
			return fmt.Errorf("there is no tab %q; choose from %q", tab, tabs)
		}
	}
	var b budget
	for _, tab := range tabs {
		chosen := among(opts.Tabs, tab)
		if !chosen && len(opts.Tabs) > 0 {
			continue
		}
		if visible, _ := w.GetSheetVisible(tab); !visible && !chosen {
			s.Notes = append(s.Notes, fmt.Sprintf("tab %q is hidden, and is left out; --tab takes it", tab))
			continue
		}
		t, err := w.read(tab, &b)
		if err != nil {
			return err
		}
		switch err := t.findHeader(opts); {
		case err == nil:
			s.tables = append(s.tables, t)
		case !errors.Is(err, errNoHeader):
			return err
		case chosen:
			return fmt.Errorf("tab %q: %w", tab, err)
		case len(t.rows) > 0:
			s.Notes = append(s.Notes, fmt.Sprintf("tab %q has no id and title columns, and is left out", tab))
		}
	}
	if len(s.tables) == 0 {
		return errNoHeader
	}
	return nil
}

func (w workbook) read(tab string, b *budget) (*table, error) {
	damaged := func(err error) error {
		return fmt.Errorf("tab %q cannot be read (%w); save the workbook again", tab, err)
	}
	t := &table{name: tab}
	rows, err := w.Rows(tab)
	if err != nil {
		return nil, damaged(err)
	}
	defer rows.Close()
	for n := 1; rows.Next(); n++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, damaged(err)
		}
		if n > excelize.TotalRows {
			return nil, damaged(excelize.ErrMaxRows)
		}
		if err := b.add(t, row{n, cells}); err != nil {
			return nil, err
		}
	}
	if err = rows.Error(); err == nil {
		t.merges, err = w.merges(tab)
	}
	if err != nil {
		return nil, damaged(err)
	}
	for _, m := range t.merges {
		if m.right < maxColumns/2 { // not one that spans the whole row
			t.width = max(t.width, m.right+1)
		}
	}
	return t, nil
}

var mergeRef = regexp.MustCompile(`mergeCell\s+ref=["'](\w+):(\w+)`)

// merges reads the end of a tab's XML. GetMergeCells would parse every cell
// again, which doubles the time of an import.
func (w workbook) merges(tab string) (merges []merge, _ error) {
	text := w.part(w.partOf(tab))
	if !bytes.Contains(text[max(0, len(text)-1024):], []byte("worksheet>")) && bytes.Contains(text, []byte("sheetData>")) {
		return nil, errors.New("it is cut short")
	}
	if text == nil {
		return nil, errors.New("its part is missing")
	}
	for _, ref := range mergeRef.FindAllSubmatch(text[max(0, bytes.LastIndex(text, []byte("sheetData"))):], -1) {
		left, top, err1 := excelize.CellNameToCoordinates(string(ref[1]))
		right, bottom, err2 := excelize.CellNameToCoordinates(string(ref[2]))
		if err := errors.Join(err1, err2); err != nil {
			return nil, err
		}
		merges = append(merges, merge{top, left - 1, bottom, right - 1})
	}
	return merges, nil
}

func (w workbook) part(name string) []byte {
	stored, _ := w.Pkg.Load(name)
	data, _ := stored.([]byte)
	return data
}

// partOf returns the name of the part that holds a tab's XML, or "".
func (w workbook) partOf(tab string) string {
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	_ = xml.Unmarshal(w.part("xl/_rels/workbook.xml.rels"), &links) // then no part is found
	for _, s := range w.WorkBook.Sheets.Sheet {
		for _, link := range links.Relationship {
			if s.Name == tab && s.ID == link.ID {
				return path.Join("xl", strings.TrimPrefix(link.Target, "/xl/"))
			}
		}
	}
	return ""
}
