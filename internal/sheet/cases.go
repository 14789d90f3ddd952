package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// clean gives a cell as one line, without the invisible characters that a suite's names refuse or that pasting leaves.
func clean(cell string) string {
	cell = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case r == '\u200b' || r == '\ufeff':
			return -1
		}
		return r
	}, cell)
	return norm.NFC.String(strings.Join(strings.Fields(cell), " "))
}

// Mistakes are the rows that keep a sheet from being read.
type Mistakes []string

func (m Mistakes) Error() string { return strings.Join(Some(m), ". ") }

func (s *Sheet) findCases(opts Options) error {
	var mistakes Mistakes
	for _, t := range s.tables {
		mistakes = append(mistakes, s.casesOf(t, opts)...)
	}
	seen := make(map[string]Case, len(s.Cases))
	for _, c := range s.Cases {
		first, repeated := seen[c.ID]
		if !repeated {
			seen[c.ID] = c
			continue
		}
		remedy := "give each row an id of its own"
		if first.table != c.table {
			remedy += ", or choose with --tab"
		}
		mistakes = append(mistakes, fmt.Sprintf("%s: the id %q is already used in %s; %s", c.table.place(c.row), c.ID, first.table.place(first.row), remedy))
	}
	if len(mistakes) > 0 {
		return mistakes
	}
	if len(s.Cases) == 0 {
		return errors.New("no row under the header has an id")
	}
	return nil
}

var (
	keptAsText = regexp.MustCompile(`^="([^"]*)"$`) // how exports keep the zeros of 007
	rounded    = regexp.MustCompile(`^\d([.,]\d+)?E\+\d+$`)
)

func (s *Sheet) casesOf(t *table, opts Options) (mistakes Mistakes) {
	head, body := t.rows[t.index], t.rows[t.index+1:]
	ids, titles, like := t.mergesOver(t.id), t.mergesOver(t.title), t.idHabits(body)
	note := func(r row, format, text string) {
		s.Notes = append(s.Notes, t.place(r.n)+": "+fmt.Sprintf(format, text))
	}
	mistake := func(r row, text string) { mistakes = append(mistakes, t.place(r.n)+": "+text) }
	headID, headTitle := head.cell(t.id), head.cell(t.title)
	for _, r := range body {
		id, title := r.cell(t.id), r.cell(t.title)
		if m := keptAsText.FindStringSubmatch(id); m != nil {
			id = clean(m[1])
		}
		if m, ok := titles.at(r.n); ok && m.top < r.n {
			title = t.row(m.top).cell(t.title)
		}
		m, merged := ids.at(r.n)
		switch {
		case merged && m.top < r.n: // the rest of the case above
			if title != "" && title != t.row(m.top).cell(t.title) {
				note(r, "%.60q shares its id with the row above, and is no case of its own", title)
			}
		case id == "" && title == "":
		case strings.EqualFold(id, headID) && strings.EqualFold(title, headTitle):
		case r.couldHead(opts):
			return append(mistakes, fmt.Sprintf("%s: both this row and row %d could be the header; "+
				"name the true headings with --id-column and --title-column, or give each table the same columns", t.place(r.n), head.n))
		case merged && m.left <= t.title && t.title <= m.right && t.id != t.title,
			id == "" && r.lone(), title == "" && r.lone() && !like.fits(id):
			note(r, "%.60q is taken for a heading, not a case", strings.TrimSpace(id+" "+title))
		case slices.Contains(totals, fold(id)) && !strings.ContainsFunc(title, unicode.IsLetter):
			note(r, "%q is taken for a sum, not a case", id)
		case id == "":
			mistake(r, fmt.Sprintf("%.60q has no id in column %s; give it one, or clear its title", title, letter(t.id)))
		case slices.Contains([]string{"#REF!", "#N/A", "#VALUE!", "#NAME?", "#DIV/0!"}, id):
			mistake(r, "the id is the error "+id+"; mend its formula")
		case rounded.MatchString(id):
			mistake(r, "the id "+id+" is a number that has lost digits; format its column as text, and type it again")
		case utf8.RuneCountInString(id) > maxID || utf8.RuneCountInString(title) > maxTitle:
			mistake(r, fmt.Sprintf("an id may have at most %d characters, and a title %d; shorten it, or name another column", maxID, maxTitle))
		default:
			if title == "" {
				note(r, "%q has no title, and is taken for a case", id)
			}
			if _, text := s.source.(*textFile); text && slices.ContainsFunc(r.cells[min(len(r.cells), len(head.cells)):], filled) {
				note(r, "it has more cells than the header, so its title %.60q may be cut; put quotes around a cell that holds the separator", title)
			}
			s.Cases = append(s.Cases, Case{id, title, t, r.n})
		}
	}
	return mistakes
}

// lone reports whether a row has just one cell with anything in it.
func (r row) lone() bool {
	return !slices.ContainsFunc(r.cells[slices.IndexFunc(r.cells, filled)+1:], filled)
}

func (t *table) row(n int) row {
	if i, ok := slices.BinarySearchFunc(t.rows, n, func(r row, n int) int { return r.n - n }); ok {
		return t.rows[i]
	}
	return row{}
}

// habits are the looks of the ids that have a title. They tell an id that stands alone from a section's heading.
type habits map[look]bool

type look struct{ digit, space bool }

func lookOf(id string) look {
	return look{strings.ContainsFunc(id, unicode.IsDigit), strings.Contains(id, " ")}
}

func (h habits) fits(id string) bool { return len(h) == 0 || h[lookOf(id)] }

func (t *table) idHabits(body []row) habits {
	h, heading := habits{}, t.rows[t.index].cell(t.id)
	for _, r := range body {
		if id := r.cell(t.id); id != "" && !strings.EqualFold(id, heading) && t.title < len(r.cells) && filled(r.cells[t.title]) {
			h[lookOf(id)] = true
		}
	}
	return h
}

// A stack is the merges that cover one column, from the top.
type stack []merge

func (t *table) mergesOver(column int) stack {
	s := slices.DeleteFunc(slices.Clone(t.merges), func(m merge) bool { return column < m.left || column > m.right })
	slices.SortFunc(s, func(a, b merge) int { return a.top - b.top })
	return s
}

func (s stack) at(row int) (merge, bool) {
	if i := sort.Search(len(s), func(i int) bool { return s[i].bottom >= row }); i < len(s) && s[i].top <= row {
		return s[i], true
	}
	return merge{}, false
}
