package draft

import (
	"errors"
	"fmt"
	"os"

	"go.yaml.in/yaml/v4"

	"midwatch/internal/suite"
	"midwatch/internal/suite/edit"
)

// TypesPlainly reports whether a recorded step types text that would be saved as it is.
func (f *Folder) TypesPlainly(s Step) bool {
	return s.Verb == Type && s.Written == "" && (&writer{suite: f.Suite}).typed(s.Text).Value == edit.Text(s.Text).Value
}

// MakeSecret declares a secret for the text that a step types. Its value is kept
// only in this process's environment, where the suite's loader finds it.
func (f *Folder) MakeSecret(s Step, name string) error {
	value, set := os.LookupEnv(name)
	switch {
	case !f.TypesPlainly(s):
		return errors.New("only text that was typed since the case was opened, and is no variable yet, can be made a secret")
	case !suite.IsVariableName(name):
		return errors.New("name the variable with letters, digits and underscores, as in PASSWORD")
	case f.Suite.Secrets.Has(name) || set && value != s.Text:
		return fmt.Errorf("the variable %s has another value; choose another name", name)
	}
	if err := os.Setenv(name, s.Text); err != nil {
		return err
	}
	_, err := f.change(func(c *change) {
		switch at := c.section("secrets"); {
		case edit.Vacant(at.node()):
			c.set(top(c.files[0]), "secrets", edit.List(edit.Text(name)), "name")
		case at.node().Kind == yaml.ScalarNode:
			c.set(top(c.files[0]), "secrets", edit.List(edit.Text(at.node().Value), edit.Text(name)))
		default:
			c.push(at, edit.Text(name))
		}
	})
	if err != nil && !set {
		return errors.Join(err, os.Unsetenv(name))
	} else if err == nil && f.TypesPlainly(s) {
		return fmt.Errorf("the variable %s is given another value by --set or the device; choose another name", name)
	}
	return err
}
