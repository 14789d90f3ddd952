package demo

import (
	"path"
	"strings"

	"midwatch/internal/suite"
)

// addSchemas puts the JSON Schemas among a suite's files, and points each YAML file at its own.
func addSchemas(files map[string][]byte) (err error) {
	for name, text := range files {
		schema := string(suite.SuiteSchema)
		if strings.HasPrefix(name, "cases/") {
			schema = "../" + string(suite.CasesSchema)
		}
		if path.Ext(name) == ".yaml" {
			files[name] = append([]byte("# yaml-language-server: $schema="+schema+"\n"), text...)
		}
	}
	for _, schema := range []suite.Schema{suite.SuiteSchema, suite.CasesSchema} {
		if files[string(schema)], err = schema.JSON(); err != nil {
			return err
		}
	}
	return nil
}
