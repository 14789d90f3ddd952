package report

import "midwatch/internal/event"

type framesJSON struct{}

func newFramesJSON(event.Frames) framesJSON { return framesJSON{} }

// frameTimes is a sentence on the game's frame times, or "" if none were measured.
func frameTimes(event.Run) string { return "" }
