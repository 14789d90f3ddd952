package wire

import "midwatch/internal/device"

// A Widget is one node of the game's interface, in a reply to [Widgets] or [Tree].
type Widget struct {
	Path  device.WidgetPath `json:"path"`
	Kind  string            `json:"kind,omitempty"`
	Rect  []float64         `json:"rect"` // x, y, width and height, in the window's pixels
	Text  string            `json:"text,omitempty"`
	Reach device.Reach      `json:"reach"`
	By    device.WidgetPath `json:"by,omitempty"`
}
