package sheet

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

func must(tb testing.TB, errs ...error) {
	tb.Helper()
	for _, err := range errs {
		if err != nil {
			tb.Fatal(err)
		}
	}
}

func saved(tb testing.TB, name, text string) string {
	path := filepath.Join(tb.TempDir(), name)
	must(tb, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func read(tb testing.TB, path string) *Sheet {
	tb.Helper()
	s, err := Read(path, Options{})
	must(tb, err)
	return s
}

// summary is the cases that a file holds, or the error.
func summary(path string, opts Options) (text string) {
	s, err := Read(path, opts)
	if err != nil {
		return err.Error()
	}
	for _, c := range s.Cases {
		text += c.ID + "=" + c.Title + "|"
	}
	return text
}

func TestTextAsPeopleSaveIt(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("id\ttitle\r\n007\tCafé, tea\r\nБ-2\tb\r\n")
	for _, text := range []string{
		"id,title\n007,\"Café, tea\"\nБ-2,b\nTotal,,2",
		"\ufeffsep=;\r\nPlan, 2027;;\r\n;;\r\nNo.;CASE ID;Title\r\n1;007;Café, tea\r\n\r\n2; Б-2 ;b\r\n",
		"用例编号,用例标题\rShop,\r007,\"Cafe\u0301,\ntea\"\r,Battle\r用例编号,用例标题\rБ-2\u200b,b\r",
		wide,
	} {
		if got := summary(saved(t, "a.csv", text), Options{}); got != "007=Café, tea|Б-2=b|" {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestMessagesAndOptions(t *testing.T) {
	for _, c := range []struct {
		text string
		opts Options
		want string
	}{
		{"id,title\n\na,x\na,y\n", Options{}, `row 4: the id "a" is already used in row 3`},
		{"id,title,owner\n,x,me\n", Options{}, `row 2: "x" has no id`},
		{"id,title,Title\na,x,y\n", Options{}, "row 1: both column B"},
		{"id,title,Title\na,x,y\n", Options{TitleColumn: "c"}, "a=y|"},
		{"id,title\na,\"x\nb,y\nc,\"z\"\n", Options{}, "row 2: a cell opens a quote"},
		{"id,title\na,\"Buy\" at 5\" size\n", Options{}, `a="Buy" at 5" size|`},
		{"Name:,Harbour,ID:,42\n\nID,Title\n1,x\n", Options{}, "row 3: both this row and row 1 could be the header"},
		{"Name:,Harbour,ID:,42\n\nID,Title\n1,x\n", Options{TitleColumn: "Title"}, "1=x|"},
		{"id,title\n1,x\ntitle,id\ny,2\n", Options{}, "row 3: both this row and row 1"},
		{"id,title,screen,done\nlog-in,x,Title,No\n", Options{}, "log-in=x|"},
		{"id,title\n=\"007\",x\n\"=\"\"008\"\"\",y\n", Options{}, "007=x|008=y|"},
		{"id;title\n1,23457E+11;x\n", Options{}, "row 2: the id 1,23457E+11 is a number that has lost digits"},
		{"foo,bar\na,x\n", Options{}, "--id-column"},
		{"foo,bar\na,x\n", Options{IDColumn: "BAR", TitleColumn: "A"}, "x=a|"},
		{"id,title\na,caf\xe9\n", Options{}, "line 2 is not UTF-8"},
		{"id,title\na,caf\xe9\n", Options{Encoding: "windows-1252"}, "a=café|"},
		{"id,title\n" + strings.Repeat("a,x\n", maxRows), Options{}, "at most 200000 rows"},
	} {
		if got := summary(saved(t, "a.csv", c.text), c.opts); !strings.Contains(got, c.want) {
			t.Errorf("%.60q gave %s, want %s", c.text, got, c.want)
		}
	}
}

func TestRowLongerThanTheHeader(t *testing.T) {
	notes := read(t, saved(t, "a.csv", "id,title\n1,Buy, then sell\n2,Sell,\n")).Notes
	if len(notes) != 1 || !strings.HasPrefix(notes[0], `row 2: it has more cells than the header, so its title "Buy"`) {
		t.Error(notes)
	}
}

// book saves a workbook with a title, a section, merged cells, a formatted number and a second tab.
func book(t *testing.T) string {
	f, path := excelize.NewFile(), filepath.Join(t.TempDir(), "a.xlsx")
	padded := "000"
	style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &padded, Font: &excelize.Font{Bold: true}})
	_, err2 := f.NewSheet("More")
	must(t, err, err2,
		f.SetSheetRow("Sheet1", "A1", &[]any{"Plan"}), f.MergeCell("Sheet1", "A1", "C1"),
		f.SetSheetRow("Sheet1", "A3", &[]any{"ID", "Title", "Step"}),
		f.SetSheetRow("Sheet1", "A4", &[]any{"1"}), f.MergeCell("Sheet1", "A4", "C4"),
		f.SetSheetRow("Sheet1", "A5", &[]any{7, "=Buy", "tap"}), f.SetCellStyle("Sheet1", "A5", "B5", style),
		f.SetSheetRow("Sheet1", "C6", &[]any{"look"}), f.MergeCell("Sheet1", "A5", "A6"),
		f.SetSheetRow("Sheet1", "A7", &[]any{8}), f.MergeCell("Sheet1", "B5", "B7"),
		f.SetSheetRow("More", "B2", &[]any{"Titel", "Nr."}), f.SetSheetRow("More", "B3", &[]any{"x", "m"}),
		f.SaveAs(path))
	return path
}

func TestWorkbook(t *testing.T) {
	path := book(t)
	for want, tabs := range map[string][]string{"007==Buy|8==Buy|m=x|": nil, "m=x|": {"more"}} {
		if got := summary(path, Options{Tabs: tabs}); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTitlesUnderOneMergedID(t *testing.T) {
	f, path := excelize.NewFile(), filepath.Join(t.TempDir(), "a.xlsx")
	must(t, f.SetSheetCol("Sheet1", "A1", &[]string{"ID", "1"}), f.SetSheetCol("Sheet1", "B1", &[]string{"Title", "Buy", "Buy", "Sell"}),
		f.MergeCell("Sheet1", "A2", "A4"), f.SaveAs(path))
	if s := read(t, path); len(s.Cases) != 1 || len(s.Notes) != 1 || !strings.Contains(s.Notes[0], `row 4: "Sell" shares its id`) {
		t.Error(s.Cases, s.Notes)
	}
}

func TestWorkbookThatUnpacksTooFar(t *testing.T) {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	_, err := z.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: maxUnzipped + 1})
	must(t, err, z.Close())
	if got := summary(saved(t, "a.xlsx", b.String()), Options{}); !strings.Contains(got, "size exceeds") {
		t.Error(got)
	}
}
