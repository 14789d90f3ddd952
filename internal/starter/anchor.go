package starter

import (
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/lazy"
	"midwatch/internal/studio/offer"
)

// hostNoise is what the system's libraries say through any game. It tells nothing of the game, and differs from host to host.
// It also lands within a line that the game has not ended yet.
var hostNoise = lazy.Regexp(`(?i)^\W*(?:MESA|jack|Cannot connect to server )|ALSA lib |AL lib: |ALSOFT|libE?GL\b|libpng |Fontconfig |Xlib: |Gtk-|XDG_RUNTIME_DIR|^OpenGL.* Renderer: `)

// anchor returns the pattern of the best line that both launches logged, and that line.
func anchor(format gamelog.Format, first, second []event.Line) (pattern, line string) {
	own := slices.DeleteFunc(slices.Clone(first), func(l event.Line) bool { return hostNoise().MatchString(l.Text) })
	for _, o := range offer.Common(gamelog.Rules{Format: format}, own, second) {
		if o.Anchor.Pattern != nil {
			return o.Anchor.Pattern.String(), o.Line
		}
	}
	return "", ""
}
