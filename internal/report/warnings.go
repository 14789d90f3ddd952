package report

import "midwatch/internal/event"

type warningJSON struct{}

func newWarningJSON(event.Warning) warningJSON { return warningJSON{} }

// warnings adds the most telling to the summary.
func (c console) warnings(event.Run) {}
