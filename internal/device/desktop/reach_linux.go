package desktop

import (
	"image"

	"github.com/jezek/xgb/xproto"
)

const coverRemedy = "close that window or unlock the screen, or set `headless: WxH` for a private display"

// checkRights has nothing to refuse: any client may give input to any other.
func (*Device) checkRights(view) error { return nil }

// showsGame reports whether a press at this place on the screen would land in
// one of the game's windows.
func (c *conn) showsGame(v view, at image.Point) bool {
	for id := c.root; id != xproto.WindowNone; {
		if v.holds(id) {
			return true
		}
		under, err := xproto.TranslateCoordinates(c.x, c.root, id, int16(at.X), int16(at.Y)).Reply()
		if err != nil {
			break
		}
		id = under.Child
	}
	return false
}

func (c *conn) focusInGame(v view) bool {
	focus, err := xproto.GetInputFocus(c.x).Reply()
	if err != nil {
		return false
	}
	for id := focus.Focus; id > xproto.InputFocusPointerRoot; {
		if v.holds(id) {
			return true
		}
		tree, err := xproto.QueryTree(c.x, id).Reply()
		if err != nil {
			break
		}
		id = tree.Parent
	}
	return false
}

// bringForward raises the game's windows in their order, so that its dialogs
// stay on top, and focuses the main one.
func (c *conn) bringForward(v view) {
	const fromPager = 2 // the user's own wish, which no focus-stealing rule holds back
	c.message(c.root, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, v.main.id, c.atoms.active, [5]uint32{fromPager})
	for _, w := range v.windows {
		xproto.ConfigureWindow(c.x, w.id, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
	}
	xproto.SetInputFocus(c.x, xproto.InputFocusParent, v.main.id, xproto.TimeCurrentTime)
}
