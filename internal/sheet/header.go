package sheet

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/unicode/norm"
)

// A header is the row that names the columns.
type header struct {
	index     int // in the table's rows
	id, title int // columns
}

// The usual headings, as [fold] spells them. Earlier groups win over later ones.
var (
	idHeadings = []string{
		"caseid testcaseid testid tcid caseno casenumber testcaseno testcasenumber testno tcno case# testcase# tc# testfallid fallid iddecaso iddelcaso iddocaso idducas " +
			"用例编号 用例id 测试用例编号 测试用例id 用例編號 案例編號 ケースid テストid テストケースid ケース番号 케이스id 테스트id 테스트케이스id idкейса idтеста",
		"id identifier key issuekey kennung identifiant identificador код ид идентификатор 编号 編號 識別子 아이디 mã",
		"no nr number # tc code ref nummer numéro número código номер 序号 序號 番号 項番 번호 stt",
	}
	titleHeadings = []string{
		"title casetitle testtitle testcasetitle casename testname testcasename titel titre título titulo titolo tytuł başlık название заголовок " +
			"标题 標題 用例标题 用例名称 用例名 用例標題 用例名稱 测试用例名称 タイトル 件名 テスト名 ケース名 テストケース名 제목 케이스명 tiêuđề",
		"name summary testcase testfall bezeichnung nom intitulé nombre nome casodeprueba casodeteste casdetest наименование тесткейс " +
			"名称 名稱 测试用例 名前 テストケース テスト項目 項目名 이름 테스트케이스 테스트항목 tên",
		"case test scenario checkpoint description testdescription testcasedescription beschreibung descripción descrição описание 描述 用例描述 测试点 概要 内容 確認内容 설명 내용",
	}
	totals = strings.Fields("total totals subtotal grandtotal sum summe gesamt totale итого всего 合计 合計 总计 總計 합계")
)

var errNoHeader = errors.New("no row names both an id column and a title column; " +
	"head them ID and Title, or name them with --id-column and --title-column")

// fold drops what does not tell headings apart: letter case, width, spaces and punctuation.
func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if r == '#' || unicode.In(r, unicode.L, unicode.M, unicode.N) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(heading))
}

// findHeader takes the first row that names both columns.
func (t *table) findHeader(opts Options) error {
	for _, byLetter := range []bool{false, true} { // a flag's value is a heading if it can be
		for i, r := range t.rows[:min(len(t.rows), headerDepth)] {
			ids, titles := r.headings(opts, byLetter)
			switch {
			case len(ids) == 0 || len(titles) == 0:
				continue
			case len(ids) > 1:
				return t.ambiguous(r, ids, "id")
			case len(titles) > 1:
				return t.ambiguous(r, titles, "title")
			}
			t.header = header{i, ids[0], titles[0]}
			return nil
		}
	}
	return errNoHeader
}

// headings returns the columns that a row names as those of ids and of titles.
func (r row) headings(opts Options, byLetter bool) (ids, titles []int) {
	if ids = r.columns(opts.IDColumn, idHeadings, byLetter); ids == nil {
		return nil, nil
	}
	titles = r.columns(opts.TitleColumn, titleHeadings, byLetter)
	if opts.IDColumn == "" || opts.TitleColumn == "" { // a column has both jobs only on request
		titles = slices.DeleteFunc(titles, func(c int) bool { return slices.Contains(ids, c) })
	}
	return ids, titles
}

// couldHead reports whether a row under the header reads as a header too: that of
// a second table, or the true one under a form such as "Name: Harbour, ID: 42".
func (r row) couldHead(opts Options) bool {
	if slices.ContainsFunc(r.cells, func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }) {
		return false
	}
	ids, titles := r.headings(opts, false)
	return len(titles) > 0 && !strings.EqualFold(r.cell(ids[0]), "no") // with no dot, it is an answer
}

func (t *table) ambiguous(r row, columns []int, what string) error {
	a, b := columns[0], columns[1]
	return fmt.Errorf("%s: both column %s (%q) and column %s (%q) could hold the %s; choose one, as in --%[6]s-column %[2]s",
		t.place(r.n), letter(a), r.cell(a), letter(b), r.cell(b), what)
}

// columns returns those that best fit a flag's value or, without one, the usual headings.
func (r row) columns(flag string, usual []string, byLetter bool) (found []int) {
	if flag != "" {
		usual = []string{fold(flag)}
	}
	folded := make([]string, len(r.cells))
	for c, cell := range r.cells {
		folded[c] = fold(cell)
	}
	for _, group := range usual {
		names := strings.Fields(group)
		for c, cell := range folded {
			if slices.Contains(names, cell) {
				found = append(found, c)
			}
		}
		if found != nil {
			return found
		}
	}
	if n, err := excelize.ColumnNameToNumber(flag); byLetter && err == nil && r.cell(n-1) != "" {
		return []int{n - 1}
	}
	return nil
}

func letter(column int) string {
	name, _ := excelize.ColumnNumberToName(column + 1)
	return name
}
