package gamelog

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An encoding is named by the byte order mark that announces it. UTF-8 needs
// no announcing: its mark is dropped with the control characters.
type encoding string

const (
	utf8    encoding = ""
	utf16LE encoding = "\xff\xfe"
	utf16BE encoding = "\xfe\xff"
)

// sniff tells the encoding from a stream's first bytes, if they are enough.
func sniff(start []byte) (enc encoding, known bool) {
	if len(start) < 2 {
		return utf8, len(start) == 1 && start[0] < 0xfe
	}
	if enc := encoding(start[:2]); enc == utf16LE || enc == utf16BE {
		return enc, true
	}
	return utf8, true
}

// unit is the size of a code unit in bytes.
func (e encoding) unit() int { return max(1, len(e)) }

// lineEnd returns the offset just past the first line end in data, or -1.
func (e encoding) lineEnd(data []byte) int {
	for end := e.unit(); end <= len(data); end += e.unit() {
		if e.endsLine(data[:end]) {
			return end
		}
	}
	return -1
}

// endsLine reports whether the last code unit of data is a line end.
func (e encoding) endsLine(data []byte) bool {
	last := data[len(data)-e.unit():]
	switch e {
	case utf16LE:
		last = bytes.TrimSuffix(last, []byte{0})
	case utf16BE:
		last = bytes.TrimPrefix(last, []byte{0})
	case utf8:
	}
	return string(last) == "\n" || string(last) == "\r"
}

// A decoder turns a stream into UTF-8, however it is cut into pieces.
type decoder struct {
	known   bool
	utf16   transform.Transformer // nil for UTF-8
	partial []byte                // the start of a character, or of a byte order mark
}

func (d *decoder) decode(data []byte) []byte {
	if len(d.partial) > 0 {
		data, d.partial = append(d.partial, data...), nil
	}
	if !d.known {
		var enc encoding
		if enc, d.known = sniff(data); !d.known {
			d.partial = bytes.Clone(data)
			return nil
		}
		if enc != utf8 {
			d.utf16 = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder()
		}
	}
	if d.utf16 == nil {
		return data
	}
	// Two bytes become three at most, so the only error can be a short source.
	text := make([]byte, 2*len(data))
	made, used, _ := d.utf16.Transform(text, data, false)
	d.partial = bytes.Clone(data[used:])
	return text[:made]
}
