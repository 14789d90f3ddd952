package suite

import (
	"regexp"

	"midwatch/internal/event"
)

// An Anchor describes a log line.
type Anchor struct {
	Kind    event.Proof    // RPCProof, StateProof or LogProof
	Name    string         // of the RPC or the state
	Pattern *regexp.Regexp // for LogProof
	With    *regexp.Regexp // must be on the same line too; may be nil
}

// Matches reports whether the line is one that the anchor describes.
func (a Anchor) Matches(l event.Line) bool {
	var named bool
	switch a.Kind {
	case event.RPCProof:
		named = l.RPC == a.Name
	case event.StateProof:
		named = l.State == a.Name
	case event.LogProof:
		named = a.Pattern.MatchString(l.Text)
	default:
	}
	return named && !l.Ignored && (a.With == nil || a.With.MatchString(l.Text))
}

func (a Anchor) String() string {
	s := a.Kind.String() + " " + a.Name
	if a.Pattern != nil {
		s = "log /" + a.Pattern.String() + "/"
	}
	if a.With != nil {
		s += " with /" + a.With.String() + "/"
	}
	return s
}
