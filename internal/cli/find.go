package cli

import (
	"fmt"
	"image"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/report"
	"midwatch/internal/suite"
	"midwatch/internal/vision"
)

type findJSON struct {
	Found    bool     `json:"found"`
	Box      [4]int   `json:"box"`
	Score    float64  `json:"score"`
	Detail   string   `json:"detail"`
	SearchMS float64  `json:"search_ms"`
	Twins    [][4]int `json:"twins,omitempty"`
}

func findCommand() *cobra.Command {
	var (
		screen string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "find IMAGE SCREENSHOT",
		Short:   "Search a screenshot for an image, as a run would",
		Long:    "Search a screenshot for an image, as a run would. Exits 0 if it is found, and 1 if not.",
		Example: "  midwatch find images/start.png shot.png --screen 1920x1080",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := find(args[0], args[1], screen)
			switch {
			case err != nil:
			case asJSON:
				err = report.WriteJSON(cmd.OutOrStdout(), result)
			default:
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s (%.1f ms)\n", map[bool]string{true: "Found", false: "Not found"}[result.Found], result.Detail, result.SearchMS)
			}
			if err == nil && !result.Found {
				return statusFailed
			}
			return err
		},
	}
	cmd.Flags().StringVar(&screen, "screen", "", "the size, as `WxH`, of the screen that the image was cropped from (default: the screenshot's)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	return cmd
}

func find(imagePath, shotPath, screen string) (findJSON, error) {
	var query vision.Query
	if screen != "" {
		var ok bool
		if query.Screen, ok = suite.ParseSize(screen); !ok {
			return findJSON{}, fmt.Errorf("--screen %q is not a size such as 1920x1080", screen)
		}
	}
	crop, err := vision.Load(imagePath)
	if err != nil {
		return findJSON{}, err
	}
	shot, err := vision.Load(shotPath)
	if err != nil {
		return findJSON{}, err
	}
	frame, start := vision.RGBA(shot), time.Now()
	// An image that could match anywhere is not found, and the detail says why.
	var match vision.Match
	if query.Template, err = vision.NewTemplate(crop); err == nil {
		var finder vision.Finder
		finder.Look(frame)
		match = finder.Find(query)
	}
	result := findJSON{Found: match.Found, Box: box(match.Box), Score: match.Score, Detail: match.Detail(), SearchMS: time.Since(start).Seconds() * 1e3}
	if err != nil {
		result.Detail = err.Error()
	}
	for _, twin := range match.Twins {
		result.Twins = append(result.Twins, box(twin))
	}
	return result, nil
}

func box(r image.Rectangle) [4]int { return [4]int{r.Min.X, r.Min.Y, r.Dx(), r.Dy()} }
