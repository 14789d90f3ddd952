package studio

import (
	"cmp"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"midwatch/internal/event"
	"midwatch/internal/studio/draft"
)

// view works out the state. The lock is held.
func (s *session) view() State {
	state, st, b := s.state, s.folder.Suite, &s.book
	mask, d := st.Secrets.Mask, b.draft
	state.Suite, state.Busy = mask(st.Name), b.pending > 0
	state.Cases, state.Screens, state.Warnings = []CaseRow{}, []string{}, []string{}
	for _, c := range st.Cases {
		state.Cases = append(state.Cases, CaseRow{c.ID, mask(c.Title)})
	}
	for _, screen := range st.Screens {
		state.Screens = append(state.Screens, screen.Name)
	}
	for _, screen := range d.Screens {
		if !slices.Contains(state.Screens, screen.Name) {
			state.Screens = append(state.Screens, screen.Name)
		}
	}
	for _, warning := range s.warnings() {
		state.Warnings = append(state.Warnings, mask(warning))
	}
	state.Case = Case{ID: d.ID, Title: mask(d.Title), At: d.At, Saved: b.saved, Steps: []Step{}}
	if d.ID == "" && d.Title != "" {
		state.Case.ID = s.folder.CaseID(d, mask(d.Title))
	}
	for i := range d.Steps {
		state.Case.Steps = append(state.Case.Steps, s.viewStep(i))
	}
	return state
}

func (s *session) warnings() []string {
	b, rules := &s.book, s.folder.Suite.Log
	all := slices.Concat(s.ear.troubles(), b.notes)
	if b.aside != "" {
		all = append(all, b.aside)
	}
	judged := func(step draft.Step) bool { return step.Verb == draft.Expect || step.Written != "" }
	if len(b.takes) > 0 && !slices.ContainsFunc(b.draft.Steps, judged) {
		all = append(all, "The case cannot PASS until it expects a line: accept an offer, or pick a line from the log.")
	}
	for _, p := range []struct {
		key, proposed string
		replaces      bool
	}{{"rpc", b.draft.RPC, rules.RPC != nil}, {"state", b.draft.State, rules.State != nil}} {
		if p.proposed != "" && !b.saved {
			warning := fmt.Sprintf("Saving sets log.%s to `%s`.", p.key, p.proposed)
			if p.replaces {
				warning += " Other cases may rely on the pattern that it replaces."
			}
			all = append(all, warning)
		}
	}
	return all
}

func (s *session) viewStep(i int) Step {
	b := &s.book
	step, t := b.draft.Steps[i], b.takes[i]
	verb, text, _ := strings.Cut(s.folder.Describe(step), ":")
	view := Step{Verb: verb, Text: strings.TrimSpace(text), Notes: []string{}, Offers: []Offer{}}
	view.Plain = s.folder.TypesPlainly(step)
	if t.accepted != nil {
		view.Notes = s.doubts(i, *t.accepted)
		if t.accepted.Anchor.Pattern != nil {
			view.Line = t.accepted.Line
		}
		if t.withdrawn() {
			view.Notes = append(view.Notes, "This line is no longer offered: the game may also write it when left alone. Remove this step and choose another.")
		}
	}
	if target := step.Target; target != nil && t.frames != nil {
		c := t.crop
		view.Frame = "/picture/frame/" + strconv.Itoa(t.id)
		view.Target = &Target{
			Name: target.Name, Box: boxOf(c.Box), Widget: s.folder.Suite.Secrets.Mask(string(target.Widget)),
			Unique: c.Unique, Stable: c.Stable, Advice: c.Advice,
		}
		if !c.Box.Empty() {
			view.Target.Picture = "/picture/crop/" + strconv.Itoa(t.id)
		}
	}
	if b.owesExit(i) {
		view.Offers = append(view.Offers, exitOffer(*t.exit))
	}
	if b.unproven(i) {
		for _, o := range t.offers[:min(len(t.offers), mostOffers)] {
			kind := map[event.Proof]string{event.RPCProof: "rpc", event.StateProof: "state"}[o.Anchor.Kind]
			a := anchorOf(o.Anchor)
			if a.With != "" {
				a.Value += " with " + a.With
			}
			view.Offers = append(view.Offers, Offer{o.Text, cmp.Or(kind, "log"), a.Value, o.Line, strings.Join(s.doubts(i, o), " ")})
		}
	}
	return view
}

// picture serves a take's frame or its crop, from memory.
func (s *session) picture(w http.ResponseWriter, r *http.Request) {
	var picture image.Image
	s.mu.Lock()
	for _, t := range s.book.takes {
		if t.frames != nil && strconv.Itoa(t.id) == r.PathValue("take") {
			switch r.PathValue("kind") {
			case "frame":
				picture = t.frame()
			case "crop":
				picture = t.frame().SubImage(t.crop.Box)
			}
		}
	}
	s.mu.Unlock()
	if picture == nil || picture.Bounds().Empty() {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, picture) // the page has left
}
