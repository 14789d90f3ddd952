package suite

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// parseFile reads one of the suite's YAML files, named as in a [Position].
func (l *loader) parseFile(name string) *node {
	text, err := readText(filepath.Join(l.suite.Dir, name))
	if err != nil {
		l.fail(Position{File: name}, "cannot read the file: "+err.Error(),
			fmt.Sprintf("It must be a readable text file of at most %d MB. Cases can be spread over many files in cases/.", MaxFileBytes>>20))
		return &node{kind: brokenNode}
	}
	fmt.Fprintf(l.hash, "%q %d\n%s", norm.NFC.String(name), len(text), text)
	l.suite.sources[name] = splitLines(text)

	text = HideBraces(text)
	root, err := l.document(name, text)
	if err != nil {
		l.syntaxError(name, text, err)
		return &node{kind: brokenNode}
	}
	return root
}

func readText(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", cause(err)
	}
	if !info.Mode().IsRegular() { // reading a pipe could wait forever
		return "", errors.New("it is not a plain file")
	}
	if info.Size() > MaxFileBytes {
		return "", fmt.Errorf("it is too large, at %d bytes", info.Size())
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", cause(err)
	}
	// Bytes that are not UTF-8 pass through, for the parser to point at.
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}

// splitLines breaks text wherever the parser counts a new line.
func splitLines(text string) []string {
	return strings.Split(strings.NewReplacer("\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n").Replace(text), "\n")
}

// document returns the file's one document that has content.
func (l *loader) document(name, text string) (*node, error) {
	parser, err := yaml.NewLoader(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	root := &node{Position: Position{name, 1, 1}, null: true}
	builder := treeBuilder{loader: l, file: name, anchors: map[*yaml.Node]anchored{}}
	for {
		var doc yaml.Node
		if err := parser.Load(&doc); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, err
		}
		switch next := builder.tree(doc.Content[0]); {
		case root.null:
			root = next
		case !next.null:
			l.fail(Position{name, doc.Line, doc.Column}, "a second YAML document starts here",
				"A file holds one document. Remove the `---`, or move what follows to a file of its own in cases/.")
			return root, nil
		}
	}
}

func (l *loader) syntaxError(name, text string, err error) {
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		l.fail(Position{File: name}, "this is not valid YAML: "+err.Error(), "Mend the file's syntax.")
		return
	}
	at := Position{name, e.Mark.Line, e.Mark.Column}
	says := func(part string) bool { return strings.Contains(e.Message, part) }
	remedy := "Check the indentation, and put text that holds any of : # , [ ] { } or starts with a symbol in 'single quotes'."
	switch {
	case e.Stage == yaml.ReaderStage: // it knows only the byte's offset
		lines := splitLines(text[:min(e.Mark.Index, len(text))])
		at = Position{name, len(lines), utf8.RuneCountInString(lines[len(lines)-1]) + 1}
		remedy = "Save the file as UTF-8, without control characters."
	case says("max depth"):
		l.tooDeep(at)
		return
	case says("tab character"), strings.HasPrefix(strings.TrimLeft(l.suite.line(at), " "), "\t"):
		remedy = "Indent with spaces, not tabs."
	case says("escape"), says("decimal number"):
		remedy = "A backslash is an escape inside double quotes. Put patterns and paths in 'single quotes'."
	case says("unknown anchor"):
		remedy = "Define it with &NAME earlier in this file. If it is text that starts with *, put it in 'single quotes'."
	case says("end of stream"):
		at, remedy = Position{name, e.ContextMark.Line, e.ContextMark.Column}, "Close the quote that opens here."
	case says("expected ':'"):
		at, remedy = Position{name, e.ContextMark.Line, e.ContextMark.Column}, "Write `key: value`, with a space after the colon."
	case says("expected ','"):
		remedy = fmt.Sprintf("Close the bracket that opens at line %d, column %d. Inside brackets, put text that holds any of , [ ] { } # in 'single quotes'.",
			e.ContextMark.Line, e.ContextMark.Column)
	}
	if strings.ContainsAny(l.suite.line(at), "\u00a0\u3000\uff1a") {
		remedy += " This line has a no-break space, or a full-width space or colon, which YAML takes for text."
	}
	l.fail(at, "this is not valid YAML: "+e.Message, remedy)
}

// line returns the source line at a position, or "" if there is none.
func (s *Suite) line(at Position) string {
	if lines := s.sources[at.File]; at.Line > 0 && at.Line <= len(lines) {
		return lines[at.Line-1]
	}
	return ""
}
