// Package starter starts a suite: it tries a game, and writes down what it learnt.
package starter

import (
	"cmp"
	_ "embed" // the suite's text
	"fmt"
	"image"
	"strings"
	"text/template"

	"midwatch/internal/gamelog"
	"midwatch/internal/suite/edit"
)

// HomeFolder is the template of a desktop game's home folder, in the suite's.
const HomeFolder = "home"

// A Game is what a new suite says. It has a Command or a Package.
type Game struct {
	Name      string
	Command   []string
	Dir       string      // where the command runs, from the suite's folder; empty for that folder
	Headless  image.Point // zero for the user's display
	FreshHome bool        // it gets a copy of [HomeFolder]
	Package   string
	Screen    image.Point
	Engine    gamelog.Format // empty if unknown
	Files     []string       // the logs beside its output
	Tried     bool           // it was launched, and gets a first case
	Anchor    string         // the pattern of a line that each launch logs, if there is one
}

//go:embed suite.yaml.tmpl
var suiteText string

// Text returns the suite file.
func (g Game) Text() string {
	value := func(text string) string { return edit.Flow(edit.Text(text)) }
	var text strings.Builder
	_ = template.Must(template.New("").Funcs(template.FuncMap{
		"value": value,
		"pattern": func(text string) string { // single quotes spare it a second set of backslashes
			return "'" + strings.ReplaceAll(edit.Text(text).Value, "'", "''") + "'"
		},
		"size": Size,
	}).Parse(suiteText)).Execute(&text, g) // nothing in it can fail
	return text.String()
}

// Format is the name of the log's format.
func (g Game) Format() gamelog.Format { return cmp.Or(g.Engine, gamelog.Formats()[0]) }

// Size writes a size as a suite does, and zero as nothing.
func Size(p image.Point) string {
	if p == (image.Point{}) {
		return ""
	}
	return fmt.Sprintf("%dx%d", p.X, p.Y)
}
