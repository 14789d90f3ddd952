package sheet

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"midwatch/internal/suite"
)

func contents(tb testing.TB, path string) string {
	data, err := os.ReadFile(path)
	must(tb, err)
	return string(data)
}

func TestAnyTextLoadsAsItself(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"${", "${A}", "$", "'", `"`, ": ", " #", "null", "\\", "- ", "&a", "{", "\n"}))
	text := rapid.Map(rapid.SliceOfN(piece, 1, 4), func(p []string) string { return clean(strings.Join(p, "")) }).
		Filter(func(s string) bool { return s != "" && !strings.ContainsAny(s, "\ufdd0\ufdd1") })
	rapid.Check(t, func(r *rapid.T) {
		dir, id := t.TempDir(), text.Draw(r, "id")
		for range 2 {
			title := text.Draw(r, "title")
			if _, err := (&Sheet{Cases: []Case{{ID: id, Title: title}}}).Import(dir); err != nil {
				r.Fatal(err)
			}
			s, err := suite.Load(dir, suite.Options{})
			if err != nil {
				r.Fatal(err)
			}
			// The loader spells out the characters that would steer a terminal.
			if c := s.Cases[0]; len(s.Cases) != 1 || c.ID != id || c.Title != title && !strings.Contains(c.Title, `\u`) {
				r.Fatalf("got %q, %q", c.ID, c.Title)
			}
		}
	})
}

func TestImportAgain(t *testing.T) {
	const before = "platforms: {pc: {desktop: {command: [${GAME}]}}}\r\ncases:\r\n  - {id: 007, title: Old, steps: [{tap: a}]} # mine\r\n  - id: gone\r\n"
	file := saved(t, "suite.yaml", before)
	dir := filepath.Dir(file)
	_, err := read(t, saved(t, "a.csv", "id,title\nb,B\n")).Import(dir)
	must(t, err)
	c, err := read(t, saved(t, "a.csv", "id,title\nc,C\nb,B\n007,New\n")).Import(dir)
	must(t, err)
	if got := fmt.Sprint(c.Added, c.Retitled, c.Gone, c.Unchanged); got != "[c] [007] [gone] 1" {
		t.Error(got)
	}
	if got := contents(t, file); got != strings.Replace(before, "Old", "New", 1) {
		t.Error(got)
	}
	if got := contents(t, c.Files[0]); !strings.HasSuffix(got, "\n- id: b\n  title: B\n- id: c\n  title: C\n") {
		t.Error(got)
	}
}

func BenchmarkImport(b *testing.B) {
	sheetOf := func(ext, word string) string {
		f := excelize.NewFile()
		var text strings.Builder
		for i := range 50_001 {
			cells := []string{fmt.Sprintf("TC-%06d", i), fmt.Sprintf("%s item %d in the shop: gold goes down", word, i), "Shop", "P1", "Open the shop and tap the item"}
			if i == 0 {
				cells = []string{"ID", "Title", "Area", "Priority", "Steps"}
			}
			must(b, f.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells))
			text.WriteString(strings.Join(cells, ",") + "\n")
		}
		path := saved(b, "a"+ext, text.String())
		if ext == ".xlsx" {
			must(b, f.SaveAs(path))
		}
		return path
	}
	for _, ext := range []string{".csv", ".xlsx"} {
		paths, dir, turn := []string{sheetOf(ext, "Buy"), sheetOf(ext, "Sell")}, "", 0
		b.Run("first"+ext, func(b *testing.B) {
			for b.Loop() {
				dir = filepath.Join(filepath.Dir(paths[0]), fmt.Sprint(turn))
				_, err := read(b, paths[0]).Import(dir)
				must(b, err)
				turn++
			}
		})
		b.Run("retitle"+ext, func(b *testing.B) {
			for turn = 1; b.Loop(); turn++ {
				_, err := read(b, paths[turn%2]).Import(dir)
				must(b, err)
			}
		})
	}
}
