package draft

import (
	"errors"

	"midwatch/internal/suite"
)

// ErrChanged is wrapped by the error of a save that would overwrite what it has not read.
var ErrChanged = errors.New("was changed outside the studio")

// A Folder is a suite as it was last read.
type Folder struct {
	Suite *suite.Suite // replaced by Reload, Save and Recrop

	load func() (*suite.Suite, error)
}

// Open reads a suite. It calls load now, and whenever the files have changed.
func Open(load func() (*suite.Suite, error)) (*Folder, error) {
	s, err := load()
	return &Folder{Suite: s, load: load}, err
}

// Reload reads the files again, so that d, which may be nil, can be saved on top of them.
func (f *Folder) Reload(d *Draft) error { return errors.ErrUnsupported }

// Case opens one of the suite's cases.
func (f *Folder) Case(id string) (*Draft, error) { return nil, errors.ErrUnsupported }

// Save writes a draft, wholly or not at all. The notes tell of what else it bears on.
func (f *Folder) Save(d *Draft) (notes []string, _ error) { return nil, errors.ErrUnsupported }

// Recrop gives the suite's target t.Name the picture, region, index and offset of t.
func (f *Folder) Recrop(t *Target) error { return errors.ErrUnsupported }

// TargetName makes a name of a hint, such as a label, that neither the suite nor d uses.
func (f *Folder) TargetName(d *Draft, hint string) string { return hint }

// ScreenName is [Folder.TargetName] for a screen.
func (f *Folder) ScreenName(d *Draft, hint string) string { return hint }

// CaseID makes an id of a title that no other case has.
func (f *Folder) CaseID(d *Draft, title string) string { return title }

// Describe gives a step on one line, as it would be saved. It holds no secret.
func (f *Folder) Describe(s Step) string { return s.Written }
