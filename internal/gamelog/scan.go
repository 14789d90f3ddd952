package gamelog

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"unicode"
)

// Scan passes on each line of a saved log, blank ones too, decoded and cleaned
// as a followed log's are. A line keeps its whole block of the file in memory.
func Scan(ctx context.Context, r io.Reader, line func(string)) error {
	var (
		d    decoder
		ends lineEnds
		held []byte // the unfinished line
	)
	pass := func(text string) {
		if !plainASCII(text) && !harmless(text) {
			text = clean([]byte(text))
		}
		line(text)
	}
	for block := make([]byte, 64<<10); ctx.Err() == nil; {
		n, err := r.Read(block)
		data := ends.unify(d.decode(block[:n]))
		if first := bytes.IndexByte(data, '\n'); first >= 0 {
			last := bytes.LastIndexByte(data, '\n')
			pass(string(append(held, data[:first]...)))
			for text := range strings.Lines(string(data[first+1 : last+1])) {
				pass(text[:len(text)-1])
			}
			held, data = held[:0], data[last+1:]
		}
		held = append(held, data[:min(len(data), maxLine-len(held))]...)
		if errors.Is(err, io.EOF) {
			if len(held) > 0 {
				pass(string(held))
			}
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// lineEnds writes each line's end as one LF, whether it is that, a CR, or CRs and an LF.
type lineEnds struct {
	returns int // the CRs just seen, of which the first has been written
	out     []byte
}

// unify's result lasts until its next call.
func (e *lineEnds) unify(data []byte) []byte {
	if e.returns == 0 && bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	for e.out = e.out[:0]; len(data) > 0; {
		text, rest, found := bytes.Cut(data, []byte{'\r'})
		if len(text) > 0 && e.returns > 0 {
			if text[0] == '\n' {
				text = text[1:]
			} else {
				e.out = append(e.out, bytes.Repeat([]byte{'\n'}, min(e.returns-1, maxLine))...)
			}
			e.returns = 0
		}
		if e.out, data = append(e.out, text...), rest; found {
			if e.returns++; e.returns == 1 {
				e.out = append(e.out, '\n')
			}
		}
	}
	return e.out
}

// harmless spares most lines with tabs or other scripts the slow work of clean.
func harmless(s string) bool {
	for _, r := range s {
		if r < ' ' && r != '\t' || r > '~' && (r == unicode.ReplacementChar || printable(r) < 0) {
			return false
		}
	}
	return true
}

// plainASCII reports whether all bytes are from space to tilde. It takes eight at a time.
func plainASCII(s string) bool {
	const ones = 0x0101010101010101
	var odd uint64
	for ; len(s) >= 8; s = s[8:] {
		w := uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
		odd |= w | (w - ' '*ones) | (w + ones)
	}
	for i := range len(s) {
		odd |= uint64(s[i] | (s[i] - ' ') | (s[i] + 1))
	}
	return odd&(0x80*ones) == 0
}
