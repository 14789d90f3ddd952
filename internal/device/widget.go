package device

import (
	"context"
	"image"
	"net"
	"slices"
	"strings"
)

// A Locator is code inside the game that knows its widgets. It is a device by
// itself, or stands beside one.
type Locator interface {
	// Widgets answers for all the paths in one round trip.
	Widgets(ctx context.Context, paths ...WidgetPath) (Layout, error)
	// Tree lists every widget, as the one entry of [Layout.Found]. It is slow,
	// and need not tell what is [Covered].
	Tree(ctx context.Context) (Layout, error)
}

// A Layout is a [Locator]'s answer.
type Layout struct {
	Size  image.Point // of the surface that the game draws on; zero if it does not tell
	Found [][]Widget  // for each path asked, all that it names, in the tree's order
}

// A Widget is one node of the game's interface.
type Widget struct {
	Path  WidgetPath // from the root
	Kind  string     // the engine's name for its class
	Area  Area       // the part of it that is not clipped away, if any; else all of it
	Text  string
	Reach Reach
	By    WidgetPath // what hides or covers it
}

// An Area is a rectangle in fractions of the game's surface, from its top left.
type Area struct{ X, Y, W, H float64 }

// Reach tells whether a player could press a widget, or else the first reason why not.
type Reach string

// The reaches.
const (
	Reachable Reach = "reachable"
	Hidden    Reach = "hidden"     // it or an ancestor is invisible or transparent
	OffScreen Reach = "off_screen" // outside the surface, or clipped away
	Covered   Reach = "covered"    // a press at its centre would go to another widget
	Disabled  Reach = "disabled"
)

// A WidgetPath is the last names on the way to a widget, joined by slashes. With a
// slash in front it starts at the root. A name of * stands for any one name.
type WidgetPath string

// Names reports whether p names the widget that has these names on its way from the root.
func (p WidgetPath) Names(way []string) bool {
	rest, rooted := strings.CutPrefix(string(p), "/")
	names := strings.Split(rest, "/")
	if len(names) > len(way) || rooted && len(names) < len(way) {
		return false
	}
	return slices.EqualFunc(names, way[len(way)-len(names):], func(want, is string) bool { return want == "*" || want == is })
}

// A Dialer is a device whose ports are not this host's.
type Dialer interface {
	// Dial connects to a port on the device's own loopback.
	Dial(ctx context.Context, port int) (net.Conn, error)
}

// An Inset is a device on which the game may draw on only a part of the picture,
// as beside a notch.
type Inset interface {
	// Viewport returns that part, in the coordinates of [Device.Capture].
	Viewport(ctx context.Context) (image.Rectangle, error)
}
