package suite

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"
)

var updateSchemas = flag.Bool("update", false, "write the schemas in docs/ afresh")

func TestCommittedSchemasAreCurrent(t *testing.T) {
	for _, which := range []Schema{SuiteSchema, CasesSchema} {
		want, err := which.JSON()
		path := filepath.Join(repository, "docs", string(which))
		if err == nil && *updateSchemas {
			err = os.WriteFile(path, want, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got, err := readText(path); err != nil || got != string(want) {
			t.Errorf("docs/%s is stale (%v); run go test ./internal/suite -run CommittedSchemas -update", which, err)
		}
	}
}

func TestEveryKeyHasAMeaning(t *testing.T) {
	for table, s := range SuiteSchema.build().Definitions {
		for key := range s.Properties {
			if meaning(strings.TrimRight(table, "-0123456789"), key) == "" {
				t.Errorf("add %s.%s to the meanings", table, key)
			}
		}
	}
}

var resolvedSchemas sync.Map

// validate checks a file as an editor would, against the schema as it is printed.
func validate(t *testing.T, which Schema, text string) error {
	t.Helper()
	resolved, ok := resolvedSchemas.Load(which)
	if !ok {
		var s jsonschema.Schema
		printed, err := which.JSON()
		if err == nil {
			err = json.Unmarshal(printed, &s)
		}
		if err == nil {
			resolved, err = s.Resolve(nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		resolvedSchemas.Store(which, resolved)
	}
	var doc any
	if err := yaml.Unmarshal([]byte(HideBraces(text)), &doc); err != nil {
		t.Fatal(err)
	}
	asJSON, err := json.Marshal(doc)
	if err == nil {
		err = json.Unmarshal([]byte(ShowBraces(string(asJSON))), &doc)
	}
	if err != nil {
		t.Fatal(err)
	}
	return resolved.(*jsonschema.Resolved).Validate(doc)
}

func TestRepositorySuitesFitTheSchema(t *testing.T) {
	seen := map[Schema]int{}
	err := filepath.WalkDir(repository, func(path string, _ fs.DirEntry, err error) error {
		which := SuiteSchema
		if filepath.Base(filepath.Dir(path)) == caseFolder && filepath.Ext(path) == ".yaml" {
			which = CasesSchema
		} else if err != nil || filepath.Base(path) != "suite.yaml" {
			return err
		}
		text, err := readText(path)
		if misfit := validate(t, which, text); misfit != nil {
			t.Errorf("%s: %v", path, misfit)
		}
		seen[which]++
		return err
	})
	if err != nil || len(seen) != 2 {
		t.Fatalf("checked %v: %v", seen, err)
	}
}

func TestSchemaTellsMistakesFromTheirMending(t *testing.T) {
	const pc = "platforms: {pc: {desktop: {command: ./game}}}\n"
	for _, pair := range [][2]string{
		{"name: a", pc},
		{pc + "limit: {find: 5s}", pc + "limits: {find: 5s}"},
		{pc + "log: {format: untiy}", pc + "log: {format: unity}"},
		{pc + "gates: {passes: many}", pc + "gates: {passes: '${N}'}"},
		{pc + "gates: {battery: {floor: 200}}", pc + "gates: {battery: false}"},
		{pc + "secrets: {A: b}", pc + "secrets: A"},
		{pc + "targets: {a: {point: [1, 2, 3]}}", pc + "targets: {a: {point: [1, 2]}, b: null, c: c.png}"},
		{pc + "routines: {a: [{tpa: b}]}", pc + "routines: {a: [{tap: b}]}"},
		{pc + "routines: {a: {args: [b], steps: [{tpa: b}]}}", pc + "routines: {a: {args: [b], steps: [{tap: '${b}'}]}}"},
		{"platforms: {pc: {logs: output}}", "platforms: {pc: {bridge: {command: a}, logs: output}}"},
		{"platforms: {pc: {bridge: true}}", "platforms: {pc: {bridge: true, desktop: {command: a}}}"},
	} {
		wantPair(t, SuiteSchema, pair[0], pair[1])
	}
	wantPair(t, CasesSchema, "title: a", "id: 7")
	wantPair(t, CasesSchema, "cases: [{id: a, stpes: []}]", "cases: [{id: a, steps: []}]")
	for _, pair := range [][2]string{
		{"restart", "restart: true"},
		{"restart: false", "restart: yes"},
		{"wait: 3", "wait: 3s"},
		{"tap: ", "tap: [1, 2]"},
		{"{tap: a, once: true}", "tap: {target: a, once: true}"},
		{"{tap: a, see: b}", "see: b"},
		{"hold: a", "hold: {target: a, for: 1s}"},
		{"expect: loaded", "expect: {log: loaded}"},
		{"expect: {within: 5s}", "expect: {exit: 0, within: 5s}"},
		{"expect: {rpc: A, state: B}", "expect: {widget: A, text: B}"},
		{"scroll: {target: a, by: down}", "scroll: {target: a, by: -3}"},
		{"repeat: {times: 2, steps: [{tpa: a}]}", "repeat: {times: 2, steps: [{tap: a}]}"},
	} {
		wantPair(t, CasesSchema, "- id: a\n  steps:\n  - "+pair[0], "- id: a\n  steps:\n  - "+pair[1])
	}
}

func wantPair(t *testing.T, which Schema, wrong, right string) {
	t.Helper()
	if validate(t, which, wrong) == nil {
		t.Errorf("the schema takes %q", wrong)
	}
	if err := validate(t, which, right); err != nil {
		t.Errorf("the schema refuses %q: %.300v", right, err)
	}
}
