package cli_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"testing"

	"midwatch/internal/testgame/puppet"
)

// Causes are read from the words of real findings, so each is brought about for real.
func TestDiagnoseNamesTheLikelyCause(t *testing.T) {
	t.Parallel()
	const awaits = "cases: [{id: a, steps: [{tap: buy}, {expect: {rpc: Buy, within: 500ms}}]}"
	for likely, s := range map[string]stage{
		"silent_log":    {game: "start: show buy", cases: awaits + "]"},
		"absent_target": {game: "start: show bag", cases: awaits + "]"},
		"near_miss":     {game: "start: show buy", cases: awaits + "]"},
		"hidden_target": {game: "start: show buy; veil bag", cases: awaits + "]"},
		"late_anchor":   {game: "start: show buy\ntap buy: hide buy; after 900ms; log <- Buy", cases: awaits + ", {id: b, steps: [{wait: 2s}]}]"},
		"buffered_log":  {game: "start: show buy\ntap buy: hide buy\nterm: log <- Buy; exit 0", cases: awaits + "]", backEnd: "desktop"},
		"early_anchor":  {game: "start: log <- Buy; show buy\ntap buy: hide buy", cases: awaits + "]"},
	} {
		t.Run(likely, func(t *testing.T) {
			t.Parallel()
			s.needs(t)
			dir := s.write(t)
			if likely == "near_miss" {
				look := puppet.Picture("buy")
				stale := image.NewRGBA(look.Bounds())
				draw.Draw(stale, stale.Rect, look, stale.Rect.Min, draw.Src)
				draw.Draw(stale, image.Rect(36, 12, 60, 32).Add(stale.Rect.Min), image.NewUniform(color.Gray{Y: 128}), image.Point{}, draw.Src)
				var file bytes.Buffer
				if err := png.Encode(&file, stale); err != nil {
					t.Fatal(err)
				}
				writeFile(t, dir, "images/buy.png", file.String())
			}
			if open := midwatch(t, dir, "calibrate", "--json").wantStatus(1).calibration().Open; len(open) == 0 || open[0].Likely != likely {
				t.Errorf("got %+v", open)
			}
		})
	}
}
