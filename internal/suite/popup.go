package suite

import "fmt"

func (l *loader) popups(n *node) {
	for _, item := range l.list(n, "popups") {
		p := &Popup{Position: item.Position}
		var b block
		l.fields(item, "a popup",
			field{"id", optional, into(&p.ID, l.popupID)},
			field{"see", required, into(&p.See, l.visible)},
			field{"steps", required, into(&b, l.body)},
		)
		if s := b.caseBound; s != nil {
			l.fail(s.Position, fmt.Sprintf("the popup at %s cannot use %s", p.Position, caseBound(*s)),
				"A popup is closed in the middle of any case, so its steps may only close it. Move this step to a case.")
		}
		p.Steps = b.steps
		l.suite.Popups = append(l.suite.Popups, p)
	}
}

// caseBound names what makes a step reach beyond the moment at which it runs,
// or returns "" if nothing does.
func caseBound(step Step) string {
	switch action := step.Action.(type) {
	case Until:
		return "`repeat` with `until`"
	case Forbid, Run, Background, Grip, Restart:
		return "`" + step.Verb + "`"
	case Expect:
		if action.Exit != nil {
			return "`expect` with `exit`"
		}
		if action.Widget != nil {
			return "`expect` with `widget`"
		}
		if action.Since != SinceWindow {
			return "`expect` with `since`"
		}
	}
	return ""
}
