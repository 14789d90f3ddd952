package cli

import (
	"context"
	"fmt"
	"image"
	"os"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/fleet"
	"midwatch/internal/prose"
	"midwatch/internal/report"
	"midwatch/internal/suite"
	"midwatch/internal/vision"
	"midwatch/internal/vision/ocr"
)

type findJSON struct {
	Found    bool     `json:"found"`
	Box      [4]int   `json:"box"`
	Score    float64  `json:"score"`
	Detail   string   `json:"detail"`
	SearchMS float64  `json:"search_ms"`
	Twins    [][4]int `json:"twins,omitempty"`
}

type findFlags struct {
	screen, out, language string
	text, json            bool
}

func findCommand() *cobra.Command {
	var f findFlags
	cmd := &cobra.Command{
		Use:     "find IMAGE SCREENSHOT",
		Short:   "Search a screenshot for an image or a label, as a run would",
		Long:    "Search a screenshot for an image or a label, as a run would. Exits 0 if it is found, and 1 if not.",
		Example: "  midwatch find images/start.png shot.png --screen 1920x1080 --out marked.png\n  midwatch find --text 'Daily reward' shot.png",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := f.find(cmd.Context(), args[0], args[1])
			switch {
			case err != nil:
			case f.json:
				err = report.WriteJSON(cmd.OutOrStdout(), result)
			default:
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s (%.1f ms)\n", map[bool]string{true: "Found", false: "Not found"}[result.Found], prose.Plain(result.Detail), result.SearchMS)
			}
			if err == nil && !result.Found {
				return statusFailed
			}
			return err
		},
	}
	cmd.Flags().StringVar(&f.screen, "screen", "", "the size, as `WxH`, of the screen that the image was cropped from (default: the screenshot's)")
	cmd.Flags().StringVar(&f.out, "out", "", "write the screenshot to this PNG `FILE`, with the match in green, equal ones in yellow, or the near miss in red")
	cmd.Flags().BoolVar(&f.text, "text", false, "take the first argument as a label to read, in place of an image")
	cmd.Flags().StringVar(&f.language, "language", "eng", "with --text, tesseract's `LANGUAGE`")
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON document")
	return cmd
}

func (f findFlags) find(ctx context.Context, target, shotPath string) (result findJSON, err error) {
	search := func(frame *image.RGBA) (findJSON, error) { return f.read(ctx, target, frame) }
	if !f.text {
		if search, err = f.imageSearch(target); err != nil {
			return result, err
		}
	}
	shot, err := vision.Load(shotPath)
	if err != nil {
		return result, err
	}
	frame := vision.RGBA(shot)
	start := time.Now()
	result, err = search(frame)
	if result.SearchMS = time.Since(start).Seconds() * 1e3; err != nil || f.out == "" {
		return result, err
	}
	for _, input := range []string{target, shotPath} {
		in, _ := os.Stat(input)
		if out, _ := os.Stat(f.out); os.SameFile(in, out) {
			return result, fmt.Errorf("--out would overwrite %s; name another file", input)
		}
	}
	return result, writeMarked(f.out, frame, result)
}

func (f findFlags) imageSearch(path string) (func(*image.RGBA) (findJSON, error), error) {
	screen, ok := suite.ParseSize(f.screen)
	if !ok && f.screen != "" {
		return nil, fmt.Errorf("--screen %q is not a size such as 1920x1080", f.screen)
	}
	crop, err := vision.Load(path)
	return func(frame *image.RGBA) (findJSON, error) {
		template, useless := vision.NewTemplate(crop)
		if useless != nil {
			return findJSON{Detail: useless.Error()}, nil //nolint:nilerr // an image that could match anywhere is not found
		}
		var finder vision.Finder
		finder.Look(frame)
		m := finder.Find(vision.Query{Template: template, Screen: screen})
		return found(m.Found, m.Box, m.Twins, m.Score, m.Detail()), nil
	}, err
}

func (f findFlags) read(ctx context.Context, label string, frame *image.RGBA) (findJSON, error) {
	ctx, cancel := context.WithTimeout(ctx, fleet.ErrandTime)
	defer cancel()
	m, err := new(ocr.Reader).Find(ctx, frame, ocr.Query{Text: label, Language: f.language})
	return found(m.Found, m.Box, m.Twins, m.Score, m.Detail), err
}

func found(is bool, at image.Rectangle, twins []image.Rectangle, score float64, detail string) findJSON {
	box := func(r image.Rectangle) [4]int { return [4]int{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }
	result := findJSON{Found: is, Box: box(at), Score: score, Detail: detail}
	for _, twin := range twins {
		result.Twins = append(result.Twins, box(twin))
	}
	return result
}
