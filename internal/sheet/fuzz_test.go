package sheet

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"
)

// FuzzText holds that a sheet which is read has the same cases once a column is added to it.
func FuzzText(f *testing.F) {
	f.Add("\xef\xbb\xbfID,Title\r\nA-1,\"a \"\"b\"\",\nc\"\r\n\r\nShop\r\n=\"007\",勇,more\r\nTotal,2")
	f.Add("Plan\nNo.\tSummary\t\r1\t \"a\" b\r2\t=1+1\r")
	f.Add("\xff\xfei\x00d\x00;\x00n\x00a\x00m\x00e\x00\n\x001\x00;\x00a\x00")
	f.Fuzz(func(t *testing.T, text string) {
		var s, again Sheet
		if s.readText([]byte(text), Options{}) != nil || s.findCases(Options{}) != nil {
			return
		}
		column := addition{}
		for _, c := range s.Cases {
			if column[c.row] = []string{"PASS"}; c.ID == "" || c.ID != clean(c.ID) {
				t.Errorf("an id is %q", c.ID)
			}
		}
		written, err := s.source.with(map[*table]addition{s.tables[0]: column})
		must(t, err, again.readText(written, Options{}))
		for _, c := range s.Cases {
			r := again.tables[0].row(c.row)
			want := slices.Clone(c.table.row(c.row).cells)
			if r.cell(c.table.width) != "PASS" || !slices.EqualFunc(want, r.cells[:len(want)], func(was, is string) bool { return was == is || "'"+was == is }) {
				t.Errorf("row %d was %q, and is %q", c.row, want, r.cells)
			}
		}
	})
}

// FuzzWorkbook holds that no tab, however damaged, panics when it is read or written again.
func FuzzWorkbook(f *testing.F) {
	const head = `<worksheet><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="inlineStr"><is><t>Title</t></is></c></row>`
	const good = head + `<row r="2"><c r="A2" s="0"><v>7</v></c><c r="B2" t="s"><v>1</v></c></row><row r="3"/></sheetData>` +
		`<mergeCells><mergeCell ref="A2:A3"/></mergeCells></worksheet>`
	f.Add(good)
	for _, damage := range [][2]string{
		{"<v>1", "<v>-1"}, {"<v>1", "<v>9"}, {`s="0"`, `s="-1"`}, {`r="3"`, `r="-5"`}, {`r="3"`, `r="99999999999"`}, {`r="A2"`, `r="C2"`}, {`r="B2"`, `r="XFD2"`},
	} {
		f.Add(strings.Replace(good, damage[0], damage[1], 1))
	}
	const link = `<Relationships xmlns="NSpackage/2006/relationships"><Relationship Id="a" Type="NSofficeDocument/2006/relationships/`
	f.Fuzz(func(t *testing.T, tab string) {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		for name, text := range map[string]string{
			"[Content_Types].xml":        `<Types xmlns="NSpackage/2006/content-types"/>`,
			"_rels/.rels":                link + `officeDocument" Target="xl/workbook.xml"/></Relationships>`,
			"xl/_rels/workbook.xml.rels": link + `worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
			"xl/workbook.xml": `<workbook xmlns="NSspreadsheetml/2006/main" xmlns:r="NSofficeDocument/2006/relationships">` +
				`<sheets><sheet name="Cases" sheetId="1" r:id="a"/></sheets></workbook>`,
			"xl/styles.xml":            `<styleSheet xmlns="NSspreadsheetml/2006/main"><cellXfs count="1"><xf/></cellXfs></styleSheet>`,
			"xl/sharedStrings.xml":     `<sst xmlns="NSspreadsheetml/2006/main"><si><t>ID</t></si><si><t>Buy</t></si></sst>`,
			"xl/worksheets/sheet1.xml": strings.Replace(tab, "<worksheet>", `<worksheet xmlns="NSspreadsheetml/2006/main">`, 1),
		} {
			part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
			must(t, err)
			_, err = part.Write([]byte(strings.ReplaceAll(text, `"NS`, `"http://schemas.openxmlformats.org/`)))
			must(t, err)
		}
		must(t, archive.Close())
		var s Sheet
		err := s.readWorkbook(data.Bytes(), Options{})
		if err == nil {
			err = s.findCases(Options{})
		}
		if err == nil {
			_, err = s.source.with(map[*table]addition{s.tables[0]: {s.Cases[0].row: {"PASS"}}})
		}
		if tab == good {
			must(t, err)
		}
	})
}
