package sheet

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"midwatch/internal/suite/edit"
)

// A textFile is a .csv or .tsv. It is split here, since encoding/csv drops empty
// rows, knows no lone CR, and either refuses a stray quote or lets it swallow rows.
type textFile struct {
	text      string
	encoding  encoding.Encoding
	separator string
	table     *table
}

// A record is a row as it is written.
type record struct {
	row
	raw []string // its cells, with their quotes
	eol string
}

func (s *Sheet) readText(data []byte, opts Options) error {
	if len(opts.Tabs) > 0 {
		return errors.New("a text file has no tabs; leave out --tab")
	}
	f := &textFile{}
	if err := f.decode(data, opts.Encoding); err != nil {
		return err
	}
	failure := errNoHeader
	for _, f.separator = range []string{"\t", ";", ",", "|"} { // the right one is that which shows a header
		f.table = &table{}
		var b budget
		broken := f.each(func(r record) (bool, error) { return len(f.table.rows) < headerDepth, b.add(f.table, r.row) })
		if err := f.table.findHeader(opts); errors.Is(err, errNoHeader) {
			if broken != nil && f.table.width > 1 {
				failure = broken
			}
			continue
		} else if err != nil {
			return err
		}
		f.table.rows, b = nil, budget{}
		s.tables, s.source = []*table{f.table}, f
		return f.each(func(r record) (bool, error) { return true, b.add(f.table, r.row) })
	}
	return failure
}

func (f *textFile) decode(data []byte, name string) (err error) {
	if f.encoding = edit.Marked(data); f.encoding == nil {
		if f.encoding = encoding.Nop; name != "" {
			if f.encoding, err = htmlindex.Get(name); err != nil {
				return fmt.Errorf("--encoding %q is not known; try windows-1252, windows-1251, gbk, big5, shift_jis, euc-kr or utf-16le", name)
			}
		}
	}
	if f.text, err = f.encoding.NewDecoder().String(string(data)); err != nil {
		return err
	}
	for i, r := range f.text {
		// Decoders put U+FFFD for what they cannot read. In plain UTF-8, it may have been written.
		if r == 0 || r == utf8.RuneError && (f.encoding != encoding.Nop || !strings.HasPrefix(f.text[i:], "\ufffd")) {
			if name == "" {
				name = "UTF-8"
			}
			return fmt.Errorf("line %d is not %s text; save the sheet as \"CSV UTF-8\" or .xlsx, or name its encoding, as in --encoding windows-1252",
				strings.Count(f.text[:i], "\n")+1, name)
		}
	}
	return nil
}

// each visits the records until visit returns false.
func (f *textFile) each(visit func(record) (bool, error)) error {
	for n, rest := 1, f.text; rest != ""; n++ {
		r := record{row: row{n: n}}
		for more := true; more; rest, more = strings.CutPrefix(rest, f.separator) {
			cell, size, ok := f.field(rest)
			if !ok {
				return fmt.Errorf(`row %d: a cell opens a quote that does not close at its end; close it, and write a quote inside it as ""`, n)
			}
			if len(r.cells) == maxColumns {
				return fmt.Errorf("row %d has more than %d columns; remove some", n, maxColumns)
			}
			r.cells, r.raw, rest = append(r.cells, cell), append(r.raw, rest[:size]), rest[size:]
		}
		if r.eol = rest[:min(1, len(rest))]; strings.HasPrefix(rest, "\r\n") {
			r.eol = "\r\n"
		}
		rest = rest[len(r.eol):]
		if more, err := visit(r); err != nil || !more {
			return err
		}
	}
	return nil
}

const maxColumns = 16_384 // as in a workbook

var quoted = regexp.MustCompile(`^ *"([^"]*(?:""[^"]*)*)" *`)

// field reads the cell that text starts with. A quote that closes early on the same line is text.
func (f *textFile) field(text string) (cell string, size int, ok bool) {
	ends := f.separator + "\r\n"
	if strings.HasPrefix(strings.TrimLeft(text, " "), `"`) {
		m := quoted.FindStringSubmatch(text)
		if m == nil {
			return "", 0, false
		}
		if size = len(m[0]); size == len(text) || strings.IndexByte(ends, text[size]) >= 0 {
			return strings.ReplaceAll(m[1], `""`, `"`), size, true
		}
		if strings.ContainsAny(m[0], ends) {
			return "", 0, false
		}
	}
	if size = strings.IndexAny(text, ends); size < 0 {
		size = len(text)
	}
	return text[:size], size, true
}

var (
	formula = regexp.MustCompile(`^\s*[=+@-]`)
	number  = regexp.MustCompile(`^\s*[+-]?[\d.,]*%?\s*$`)
)

// write returns a cell as it is written. An apostrophe keeps a spreadsheet from running it.
func (f *textFile) write(cell string) string {
	if runs(cell) {
		cell = "'" + cell
	}
	if strings.ContainsAny(cell, "\"\r\n\t,;"+f.separator) {
		return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
	}
	return cell
}

func runs(cell string) bool { return formula.MatchString(cell) && !number.MatchString(cell) }

func (f *textFile) with(additions map[*table]addition) ([]byte, error) {
	var b strings.Builder
	err := f.each(func(r record) (bool, error) {
		for i, cell := range r.cells {
			if runs(cell) {
				r.raw[i] = f.write(cell)
			}
		}
		if more := additions[f.table][r.n]; more != nil {
			r.raw = append(r.raw, slices.Repeat([]string{""}, f.table.width-len(r.raw))...)
			for _, cell := range more {
				r.raw = append(r.raw, f.write(cell))
			}
		}
		b.WriteString(strings.Join(r.raw, f.separator) + r.eol)
		return true, nil
	})
	if err != nil {
		return nil, err
	}
	return encoding.ReplaceUnsupported(f.encoding.NewEncoder()).Bytes([]byte(b.String()))
}
