package doctor

import (
	"cmp"
	"context"
	"time"

	"midwatch/internal/suite"
	"midwatch/internal/vision/ocr"
)

// Unreadable names each language of a suite's text targets that this host cannot read.
func Unreadable(ctx context.Context, s *suite.Suite) (problems suite.Problems) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	asked := map[string]bool{}
	for _, t := range s.Texts() {
		language := cmp.Or(t.Language, "eng")
		if asked[language] {
			continue
		}
		asked[language] = true
		if err := ocr.Missing(ctx, language); err != nil {
			problems = append(problems, suite.Problem{Position: t.Position, Message: "target " + t.Name + " is text, and " + err.Error(), Remedy: "Install that, or use an image."})
		}
	}
	return problems
}
