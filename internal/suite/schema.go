package suite

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Schema is one of the JSON Schemas for editors, by the name of its file.
type Schema string

// The schemas.
const (
	SuiteSchema Schema = "suite.schema.json"
	CasesSchema Schema = "cases.schema.json" // of a file in cases/
)

// JSON writes the schema out, from the loader's own key tables. It describes
// the shape of a file; only [Load] knows whether its names and values agree.
func (which Schema) JSON() ([]byte, error) {
	text, err := json.MarshalIndent(which.build(), "", "  ")
	return append(text, '\n'), err
}

func (which Schema) build() *jsonschema.Schema {
	b := schemaBuilder{probe: newProbe(), names: map[string]string{}, definitions: map[string]*jsonschema.Schema{}}
	root := &jsonschema.Schema{Schema: "http://json-schema.org/draft-07/schema#", Definitions: b.definitions} // the draft that all editors know
	if which == CasesSchema {
		root.Title, root.AllOf = "A file of midwatch cases", []*jsonschema.Schema{b.shape(b.loader.caseFile)}
	} else {
		root.Title, root.AllOf = "A midwatch suite", []*jsonschema.Schema{b.shape(b.loader.settings)}
	}
	return root
}

type schemaBuilder struct {
	*probe
	names       map[string]string // of the definitions, by their tables' keys
	definitions map[string]*jsonschema.Schema
}

// shape describes all that a reader takes.
func (b schemaBuilder) shape(read func(*node)) *jsonschema.Schema {
	forms := slices.Concat(b.single(read), b.lists(read), b.mappings(read))
	nothing := b.value(scalarNode)
	nothing.text, nothing.null = "", true
	if b.takes(read, nothing) {
		forms = append(forms, &jsonschema.Schema{Type: "null"})
	}
	if len(forms) == 1 {
		return forms[0]
	}
	return &jsonschema.Schema{AnyOf: forms}
}

func (b schemaBuilder) single(read func(*node)) []*jsonschema.Schema {
	n := b.value(scalarNode)
	if taken := b.takes(read, n); !taken && !b.ask(n).text {
		return nil
	}
	return b.ask(n).forms()
}

func (b schemaBuilder) lists(read func(*node)) []*jsonschema.Schema {
	const longest = 4 // of the lists with a fixed length
	var lengths []int
	var reached bool
	for length := 1; length <= longest; length++ {
		if item := b.value(scalarNode); b.takes(read, b.list(item, length)) {
			lengths, reached = append(lengths, length), b.reached(item)
		}
	}
	if len(lengths) == 0 {
		return nil
	}
	s := &jsonschema.Schema{Type: "array"}
	if len(lengths) == 1 {
		s.MinItems, s.MaxItems = &lengths[0], &lengths[0]
	}
	if reached {
		s.Items = b.shape(func(item *node) { read(b.list(item, lengths[0])) })
	}
	return []*jsonschema.Schema{s}
}

func (b schemaBuilder) mappings(read func(*node)) (forms []*jsonschema.Schema) {
	tablesWith := func(key string) []keyTable {
		n := b.mapping(key, b.value(brokenNode))
		b.takes(read, n)
		return b.ask(n).tables
	}
	// A reader may choose its table by a key that is written: one of these, or one of the table's own.
	tables := slices.Concat(tablesWith("steps"), tablesWith("cases"))
	if len(tables) == 0 {
		return b.named(read)
	}
	for _, row := range tables[0].rows {
		tables = append(tables, tablesWith(row.key)...)
	}
	for _, t := range tables {
		ref := "#/definitions/" + b.define(t)
		if !slices.ContainsFunc(forms, func(s *jsonschema.Schema) bool { return s.Ref == ref }) {
			forms = append(forms, &jsonschema.Schema{Ref: ref})
		}
	}
	return forms
}

// named describes a mapping whose keys the user chooses.
func (b schemaBuilder) named(read func(*node)) []*jsonschema.Schema {
	value := b.value(scalarNode)
	if !b.takes(read, b.mapping("x", value)) {
		return nil
	}
	s := &jsonschema.Schema{Type: "object"}
	if b.reached(value) {
		s.AdditionalProperties = b.shape(func(value *node) { read(b.mapping("x", value)) })
	}
	return []*jsonschema.Schema{s}
}

// define describes a table once, however often it is met, and returns its name.
func (b schemaBuilder) define(t keyTable) string {
	id := t.what
	for _, row := range t.rows {
		id += fmt.Sprint(" ", row.key, row.need)
	}
	if name, known := b.names[id]; known {
		return name
	}
	noun := strings.TrimPrefix(strings.TrimPrefix(t.what, "a "), "the ")
	stem := strings.Join(strings.FieldsFunc(strings.ReplaceAll(noun, "'s", ""), func(r rune) bool { return r < 'a' || r > 'z' }), "-")
	name := stem
	for i := 2; b.definitions[name] != nil; i++ {
		name = fmt.Sprint(stem, "-", i)
	}
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
	b.names[id], b.definitions[name] = name, s
	for _, row := range t.rows {
		property := b.shape(row.read)
		property.Description = strings.TrimSpace(meaning(stem, row.key) + " " + property.Description)
		s.Properties[row.key], s.PropertyOrder = property, append(s.PropertyOrder, row.key)
		switch row.need {
		case required:
			s.Required = append(s.Required, row.key)
		case either:
			s.OneOf = append(s.OneOf, &jsonschema.Schema{Required: []string{row.key}})
		case optional:
		}
	}
	if len(s.OneOf) == len(t.rows) { // the same rule, of which editors give a clearer message
		s.OneOf, s.MinProperties, s.MaxProperties = nil, new(1), new(1)
	}
	return name
}
