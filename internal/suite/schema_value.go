package suite

import (
	"math"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

const mostExamples = 4

// forms describes a single value. To the loader every one is text, so each may
// be quoted, or come from a variable.
func (a *ask) forms() []*jsonschema.Schema {
	orVariable := func(pattern string) *jsonschema.Schema {
		return &jsonschema.Schema{Type: "string", Pattern: pattern + `\$\{`}
	}
	switch {
	case a.words != nil:
		s := &jsonschema.Schema{}
		for _, word := range a.words {
			s.Enum = append(s.Enum, word)
		}
		return []*jsonschema.Schema{s, orVariable("")}
	case a.span != nil:
		s := &jsonschema.Schema{Type: "integer", Minimum: new(float64(a.span[0]))}
		if a.span[1] < math.MaxInt {
			s.Maximum = new(float64(a.span[1]))
		}
		return []*jsonschema.Schema{s, orVariable(`^[-+]?\d+$|`)}
	case a.valid == nil || a.valid("x") || a.valid("some words"):
		s := &jsonschema.Schema{Types: []string{"string", "number"}}
		if a.valid == nil || a.valid("true") {
			s.Types = append(s.Types, "boolean")
		}
		return []*jsonschema.Schema{s}
	case a.valid("true") && !a.valid("the"): // and not just any word of letters
		s := &jsonschema.Schema{Type: "boolean"}
		if !a.valid("false") {
			s.Enum = []any{true}
		}
		return []*jsonschema.Schema{s, orVariable(`^(true|True|false|False|[Yy]es|[Nn]o|[Oo]n|[Oo]ff|YES|NO|ON|OFF)$|`)}
	}
	s := &jsonschema.Schema{Types: []string{"string"}, Description: a.remedy}
	if slices.ContainsFunc([]string{"0", "1", "0.5"}, a.valid) {
		s.Types = append(s.Types, "number")
	}
	// The values that the loader's advice names are the ones to offer, if they can be told from its prose.
	for word := range strings.FieldsSeq(a.want + " " + a.remedy) {
		if word = strings.Trim(word, ".,;`"); a.valid(word) && !a.valid("the") && len(s.Examples) < mostExamples {
			s.Examples = append(s.Examples, word)
		}
	}
	return []*jsonschema.Schema{s}
}
