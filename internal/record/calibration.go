package record

import (
	"encoding/json"

	"midwatch/internal/event"
)

func (r *reader) calibration(run *event.Run) {
	var document []byte
	r.each(`SELECT document -> 'Calibration' AS standing FROM runs JOIN orders USING (id) WHERE runs.n = ? AND standing IS NOT NULL`,
		func() { r.err = json.Unmarshal(document, &run.Calibration) }, &document)
}
