package sheet

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"midwatch/internal/event"
)

func night() (run event.Run) {
	for _, reason := range []event.Reason{event.AnchorMatched, event.Crashed, event.AnchorMatched} {
		run.Cycles = append(run.Cycles, event.Cycle{Results: []event.Result{
			{Case: "007", Reason: reason, Detail: "=1+1"}, {Case: "8", Reason: event.AnchorMatched},
		}})
	}
	return run
}

func TestResultsInText(t *testing.T) {
	const original = "\ufeffPlan\r\nid;title;n\r\n007;\"a\"\r\n\r\n8;=b;-1\r\n9;c"
	s, out := read(t, saved(t, "a.csv", original)), filepath.Join(t.TempDir(), "b.csv")
	_, err := s.WriteResults(out, night())
	must(t, err)
	want := "\ufeffPlan\r\nid;title;n;Verdict;Reason;Frequency;Detail\r\n007;\"a\";;FAIL;crashed;1 of 3 cycles;'=1+1\r\n\r\n" +
		"8;'=b;-1;PASS;anchor_matched;3 of 3 cycles;\r\n9;c;;NOT RUN;not_in_run;;"
	if got := contents(t, out); got != want {
		t.Errorf("got %q", got)
	}
	if _, err := s.WriteResults(s.Path, night()); err == nil || contents(t, s.Path) != original {
		t.Error("the original was written to")
	}
	if _, err := read(t, out).WriteResults(out+"2", night()); err == nil {
		t.Error("old verdicts would stand beside new ones")
	}
}

func TestResultsInAWorkbook(t *testing.T) {
	out := filepath.Join(t.TempDir(), "b.xlsx")
	_, err := read(t, book(t)).WriteResults(out, night())
	must(t, err)
	f, err := excelize.OpenFile(out)
	must(t, err)
	defer f.Close()
	rows, _ := f.GetRows("Sheet1")
	if got := strings.Join(rows[4], "|"); got != "007|=Buy|tap|FAIL|crashed|1 of 3 cycles|=1+1" {
		t.Error(got)
	}
	formula, _ := f.GetCellFormula("Sheet1", "G5")
	merges, _ := f.GetMergeCells("Sheet1")
	if other, _ := f.GetCellValue("More", "D3"); formula != "" || len(merges) != 4 || other != "NOT RUN" {
		t.Errorf("formula %q, %d merges, the other tab has %q", formula, len(merges), other)
	}
}

func TestResultsShowAndSortWithTheirRows(t *testing.T) {
	path, out := book(t), filepath.Join(t.TempDir(), "b.xlsx")
	f, err := excelize.OpenFile(path)
	must(t, err)
	must(t, f.SetColVisible("Sheet1", "D:Z", false), f.AutoFilter("Sheet1", "A3:C7", nil),
		f.AddTable("More", &excelize.Table{Range: "B2:C3", Name: "Extra"}), f.Save(), f.Close())
	s := read(t, path)
	_, err = s.WriteResults(out, night())
	must(t, err)
	f, err = excelize.OpenFile(out)
	must(t, err)
	defer f.Close()
	for column, want := range map[string]bool{"D": true, "G": true, "H": false} {
		if visible, _ := f.GetColVisible("Sheet1", column); visible != want {
			t.Errorf("column %s: visible is %v", column, visible)
		}
	}
	if w := (workbook{f}); !strings.Contains(strings.ReplaceAll(string(w.part(w.partOf("Sheet1"))), "$", ""), `<autoFilter ref="A3:G7"`) {
		t.Error("the filter leaves out the verdicts")
	}
	if !strings.Contains(strings.Join(s.Notes, "\n"), `beside the table "Extra"`) {
		t.Error(s.Notes)
	}
}
