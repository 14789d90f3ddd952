package vision

import "image"

// Template is an image to look for.
type Template struct{ pixels *image.RGBA }

// NewTemplate makes a template of img.
func NewTemplate(img image.Image) (*Template, error) { return &Template{RGBA(img)}, nil }

// Size is the size of the template's image.
func (t *Template) Size() image.Point { return t.pixels.Rect.Size() }
