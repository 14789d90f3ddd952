package studio

import "fmt"

// makeSecret has the text that a step types saved as a variable.
func (s *session) makeSecret(body renameBody) error {
	b := &s.book
	if err := b.has(body.Step); err != nil {
		return err
	}
	if err := s.folder.MakeSecret(b.draft.Steps[body.Step], body.Name); err != nil {
		return err
	}
	s.applyRules()
	b.saved, b.notes = false, []string{fmt.Sprintf("Set %s in the environment of later commands: the suite now needs it.", body.Name)}
	return nil
}
