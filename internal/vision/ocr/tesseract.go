package ocr

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"slices"
	"strconv"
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

// A word is what tesseract read in a box.
type word struct {
	text       string
	box        image.Rectangle
	confidence float64 // 0 to 1
}

// recognise reads a sheet of dark lines on white.
func recognise(ctx context.Context, sheet *image.Gray, language string) ([]word, error) {
	pgm := append(fmt.Appendf(nil, "P5\n%d %d\n255\n", sheet.Rect.Dx(), sheet.Rect.Dy()), sheet.Pix...)
	out, err := tesseract(ctx, pgm, "stdin", "stdout", "-l", language, "--psm", "6", "--dpi", "300",
		"-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1")
	if err != nil {
		return nil, cmp.Or(ctx.Err(), Missing(ctx, language), err)
	}
	var words []word
	for row := range strings.Lines(out) {
		// level, page, block, paragraph, line, word, left, top, width, height, confidence, text
		cells := strings.Split(row, "\t")
		if len(cells) != 12 || cells[0] != "5" {
			continue
		}
		var n [5]float64
		for i := range n {
			if n[i], err = strconv.ParseFloat(cells[6+i], 64); err != nil {
				return nil, fmt.Errorf("tesseract printed %q: %w", row, err)
			}
		}
		if text := strings.TrimSpace(cells[11]); text != "" {
			words = append(words, word{text, image.Rect(int(n[0]), int(n[1]), int(n[0]+n[2]), int(n[1]+n[3])), n[4] / 100})
		}
	}
	return words, nil
}
