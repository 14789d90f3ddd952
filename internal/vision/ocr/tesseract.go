package ocr

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	program         = "tesseract"
	defaultLanguage = "eng"
	// patience bounds a call whose context has no nearer end. A page full of
	// text takes a few seconds.
	patience = time.Minute
)

// Missing returns nil if text can be read in these languages, and otherwise
// what to install. Languages are written as in [Query].
func Missing(ctx context.Context, languages ...string) error {
	out, err := tesseract(ctx, nil, "--list-langs")
	if err != nil && !errors.Is(err, exec.ErrNotFound) {
		return err
	}
	_, list, _ := strings.Cut(out, "\n") // after a heading
	installed := strings.Fields(list)
	if len(languages) == 0 {
		languages = []string{defaultLanguage}
	}
	var names, packages []string
	for _, language := range languages {
		for name := range strings.SplitSeq(cmp.Or(language, defaultLanguage), "+") {
			if !slices.Contains(installed, name) && !slices.Contains(names, name) {
				names = append(names, name)
				packages = append(packages, "tesseract-ocr-"+strings.ToLower(strings.ReplaceAll(name, "_", "-")))
			}
		}
	}
	switch {
	case err != nil:
		return fmt.Errorf("reading text needs the program tesseract on the PATH: install it (Debian: tesseract-ocr %s)", strings.Join(packages, " "))
	case len(names) > 0:
		return fmt.Errorf("tesseract lacks the language %q (it has %s): correct the name, or install it (Debian: %s)",
			strings.Join(names, "+"), cmp.Or(strings.Join(installed, ", "), "none"), strings.Join(packages, " "))
	}
	return nil
}

// tesseract runs the program to its end and returns what it printed.
func tesseract(ctx context.Context, input []byte, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "OMP_THREAD_LIMIT=1") // its threads cost more than they save
	cmd.Stdin = bytes.NewReader(input)
	cmd.WaitDelay = time.Second
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("tesseract: %w %q", cmp.Or(ctx.Err(), err), bytes.TrimSpace(complaint.Bytes()))
	}
	return string(out), nil
}

// A word is what tesseract read in a part of a strip.
type word struct {
	text       string
	from, to   float64 // as shares of the strip's width
	confidence float64 // 0 to 1
}

// recognise reads one line from each page, in one process. Unlike lines on one
// sheet, pages do not sway each other, so a reading can be remembered.
func recognise(ctx context.Context, pages []*image.Gray, language string) ([][]word, error) {
	out, err := tesseract(ctx, tiff(pages), "stdin", "stdout", "-l", language, "--psm", "7", "--dpi", "300",
		"-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1")
	if err != nil {
		return nil, cmp.Or(ctx.Err(), Missing(ctx, language), err)
	}
	words := make([][]word, len(pages))
	for row := range strings.Lines(out) {
		if !strings.HasPrefix(row, "5\t") { // the level of words
			continue
		}
		var page, left, width, skip int
		var confidence float64
		_, err := fmt.Sscan(row, &skip, &page, &skip, &skip, &skip, &skip, &left, &skip, &width, &skip, &confidence)
		if err != nil || page < 1 || page > len(pages) {
			return nil, fmt.Errorf("tesseract printed %q, which is not a word of a page", row)
		}
		if text := strings.TrimSpace(row[strings.LastIndexByte(row, '\t'):]); text != "" {
			full := float64(pages[page-1].Rect.Dx() - 2*margin)
			words[page-1] = append(words[page-1], word{text, float64(left-margin) / full, float64(left+width-margin) / full, confidence / 100})
		}
	}
	return words, nil
}

// tiff encodes several pages in one file, which x/image/tiff cannot.
func tiff(pages []*image.Gray) []byte {
	const (
		width, height, bits, photometric, offset, length = 256, 257, 258, 262, 273, 279
		long, blackIsZero                                = 4, 1
	)
	order := binary.LittleEndian
	out := []byte("II*\x00\x00\x00\x00\x00")
	for _, page := range pages {
		link, start := len(out)-4, len(out)
		out = append(out, page.Pix...)
		out = append(out, make([]byte, len(out)%2)...)
		order.PutUint32(out[link:], uint32(len(out)))
		fields := [][2]int{{width, page.Rect.Dx()}, {height, page.Rect.Dy()}, {bits, 8}, {photometric, blackIsZero}, {offset, start}, {length, len(page.Pix)}}
		out = order.AppendUint16(out, uint16(len(fields)))
		for _, f := range fields {
			out = order.AppendUint16(order.AppendUint16(out, uint16(f[0])), long)
			out = order.AppendUint32(order.AppendUint32(out, 1), uint32(f[1]))
		}
		out = order.AppendUint32(out, 0)
	}
	return out
}
