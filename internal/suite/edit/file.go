// Package edit changes a suite's YAML files in place. It splices text, so all
// that is not edited keeps its bytes: comments, order, quotes, line ends and BOM.
package edit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"midwatch/internal/suite"
)

// A File is a YAML file and the edits that wait to be saved. Edits apply to
// nodes that were read from the file, and to each place once.
type File struct {
	Path string
	Root *yaml.Node // with the edits made; nil if the file holds nothing

	stored   []byte
	settled  []byte
	encoding encoding.Encoding
	text     string
	eol      string
	lines    []int // the offset of each line in text
	last     place
	splices  []splice
}

type splice struct {
	from, to int
	text     string
}

// Open reads a file. One that does not exist is empty, and saving makes it.
func Open(path string) (*File, error) {
	f := &File{Path: path, eol: "\n"}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > suite.MaxFileBytes:
		return nil, fmt.Errorf("%s must be a plain file of at most %d MB", path, suite.MaxFileBytes>>20)
	default:
		if f.stored, err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	if err := f.read(f.stored); err != nil {
		return nil, err
	}
	return f, nil
}

// Settle takes the edits into the text, and saves nothing. Any place can then be
// edited again, by way of the new Root; nodes from before no longer count.
func (f *File) Settle() error {
	if len(f.splices) == 0 {
		return nil
	}
	data, err := f.edited()
	if err != nil {
		return err
	}
	*f = File{Path: f.Path, stored: f.stored, eol: f.eol, settled: data}
	return f.read(data)
}

// Bytes returns the file as it was read, and as of the last [File.Settle].
func (f *File) Bytes() (read, settled []byte) {
	if f.settled == nil {
		return f.stored, f.stored
	}
	return f.stored, f.settled
}

func (f *File) read(data []byte) (err error) {
	f.encoding = cmp.Or(Marked(data), encoding.Nop)
	if f.text, err = f.encoding.NewDecoder().String(string(data)); err == nil {
		f.Root, err = parse(f.text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w; mend it first, with the help of `midwatch check`", f.Path, err)
	}
	if i := strings.IndexAny(f.text, "\r\n"); i >= 0 {
		f.eol = f.text[i:f.nextLine(i)]
	}
	for at := 0; at < len(f.text); at = f.nextLine(at) {
		f.lines = append(f.lines, at)
	}
	f.lines = append(f.lines, len(f.text))
	return nil
}

// Marked returns the encoding that data's byte order mark names, or nil.
// Its encoder writes the mark again.
func Marked(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// Size is the number of bytes that were read.
func (f *File) Size() int { return len(f.stored) }

func parse(text string) (root *yaml.Node, _ error) {
	parser, err := yaml.NewLoader(strings.NewReader(suite.HideBraces(text)))
	if err != nil {
		return nil, err
	}
	for {
		var doc yaml.Node
		switch err := parser.Load(&doc); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, err
		case doc.Content[0].Tag == "!!null":
		case root != nil:
			return nil, fmt.Errorf("a second YAML document starts on line %d", doc.Line)
		default:
			root = doc.Content[0]
		}
	}
}

// edited returns the file's new bytes, once they are seen to mean what the edits asked for.
func (f *File) edited() ([]byte, error) {
	slices.SortStableFunc(f.splices, func(a, b splice) int { return cmp.Compare(a.from, b.from) })
	var b strings.Builder
	at := 0
	for _, s := range f.splices {
		if s.from < at {
			return nil, fmt.Errorf("two edits of %s overlap", f.Path)
		}
		b.WriteString(f.text[at:s.from])
		b.WriteString(strings.ReplaceAll(s.text, "\n", f.eol))
		at = s.to
	}
	b.WriteString(f.text[at:])
	data, err := f.encoding.NewEncoder().Bytes([]byte(b.String()))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	if len(data) > suite.MaxFileBytes {
		return nil, fmt.Errorf("%s would grow past %d MB; move some of it to another file", f.Path, suite.MaxFileBytes>>20)
	}
	if root, err := parse(b.String()); err != nil || root == nil || !same(root, f.Root) {
		return nil, fmt.Errorf("%s cannot be edited without changing something else in it; write it in plainer YAML, or make the change by hand", f.Path)
	}
	return data, nil
}

func same(a, b *yaml.Node) bool {
	return a.Kind == b.Kind && suite.ShowBraces(a.Value) == suite.ShowBraces(b.Value) && slices.EqualFunc(a.Content, b.Content, same)
}
