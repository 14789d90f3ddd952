package starter

import (
	"regexp"
	"slices"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/studio/offer"
)

// hostNoise is what the system's libraries say through any game. It tells nothing of the game, and differs from host to host.
var hostNoise = regexp.MustCompile(`(?i)^\W*(?:ALSA lib |AL lib: |ALSOFT|libE?GL|MESA|libpng |Fontconfig |Xlib: |Gtk-|jack|Cannot connect to server )|XDG_RUNTIME_DIR|^OpenGL.* Renderer: `)

// anchor returns the pattern of the best line that both launches logged, and that line.
func anchor(format gamelog.Format, first, second []event.Line) (pattern, line string) {
	own := slices.DeleteFunc(slices.Clone(first), func(l event.Line) bool { return hostNoise.MatchString(l.Text) })
	for _, o := range offer.Common(gamelog.Rules{Format: format}, own, second) {
		if o.Anchor.Pattern != nil {
			return o.Anchor.Pattern.String(), o.Line
		}
	}
	return "", ""
}
