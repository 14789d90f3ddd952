package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const caseFolder = "cases"

func (l *loader) caseFiles() {
	for _, name := range l.yamlFiles(caseFolder) {
		l.caseFile(l.parseFile(name))
	}
}

func (l *loader) caseFile(root *node) {
	switch {
	case root.get("cases") != nil:
		l.fields(root, "a file of cases", field{"cases", required, l.cases})
	case root.kind == mappingNode:
		l.oneCase(root)
	default:
		l.cases(root)
	}
}

// yamlFiles lists a folder's YAML files in the order of their names.
func (l *loader) yamlFiles(folder string) []string {
	entries, err := os.ReadDir(filepath.Join(l.suite.Dir, folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.fail(Position{File: folder}, "cannot read the folder: "+cause(err).Error(), "Make it a readable folder of .yaml files.")
	}
	var names []string
	for _, e := range entries {
		name := folder + "/" + e.Name()
		switch ext := strings.ToLower(path.Ext(name)); {
		case strings.HasPrefix(e.Name(), "."): // left by editors and archivers
		case e.IsDir():
			for _, nested := range l.yamlFiles(name) {
				l.fail(Position{File: nested}, "cases in a subfolder would never run", "Move the file into cases/ itself, or out of it.")
			}
		case ext == ".yaml" || ext == ".yml":
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(norm.NFC.String(a), norm.NFC.String(b)) })
	return names
}

func (l *loader) cases(n *node) {
	for _, item := range l.list(n, "cases") {
		l.oneCase(item)
	}
}

func (l *loader) oneCase(n *node) {
	c := &Case{Position: n.Position}
	var body, finally block
	l.fields(n, "a case",
		field{"id", required, into(&c.ID, l.caseID)},
		field{"title", optional, into(&c.Title, l.label)},
		field{"tags", optional, into(&c.Tags, l.tags)},
		field{"at", optional, into(&c.At, l.screen)},
		field{"only", optional, into(&c.Only, l.only)},
		field{"cycles", optional, into(&c.First, l.firstOnly)},
		field{"limits", optional, into(&c.Limits, l.caseLimits)},
		field{"popups", optional, into(&c.Except, l.exceptions)},
		field{"steps", optional, into(&body, l.block)},
		field{"finally", optional, into(&finally, l.body)},
		field{"known", optional, func(n *node) { c.Known = l.known(n, body) }},
		field{"skip", optional, into(&c.Skip, l.excuse)},
		field{"na", optional, into(&c.NA, l.excuse)},
	)
	c.Steps, c.Finally = body.steps, finally.steps
	l.scope = Scope{}
	if c.Skip != "" && c.NA != "" {
		l.fail(n.get("na").Position, `a case has both "skip" and "na"`, "Keep skip for a case that should run one day, or na for one that is out of scope.")
	}
	if c.runs() {
		if n.get("at") != nil {
			l.chain = outline{}
		}
		// Cases for different platforms never meet, so what one ends with binds no other.
		if l.chain = l.then(outline{exit: l.chain.exit}, body.outline); len(c.Only) > 0 {
			l.chain = outline{}
		}
		l.chain = l.then(l.chain, finally.outline)
	}
	l.suite.Cases, l.suite.written.cases = append(l.suite.Cases, c), append(l.suite.written.cases, n)
}

func (l *loader) caseID(n *node) string {
	id := l.name(n)
	if first, taken := l.ids[id]; taken {
		l.fail(n.Position, fmt.Sprintf("the id %s is already used at %s", n, first), "Give each case an id of its own.")
	} else if id != "" {
		l.ids[id] = n.Position
	}
	return id
}

func (l *loader) tags(n *node) []string {
	var tags []string
	for _, item := range l.oneOrMore(n) {
		tags = append(tags, l.name(item))
	}
	return tags
}

// excuse reads why a case does not run. Taken as a reason, `skip: false` would skip it.
func (l *loader) excuse(n *node) string {
	why, _ := parsed(l, n, "a reason", "Say why the case does not run, or remove the key to run it.", func(text string) (string, bool) {
		_, isBool := parseBool(text)
		return l.label(n), text != "" && !n.null && !isBool
	})
	return why
}

// runs reports whether the case does anything to the game.
func (c *Case) runs() bool { return c.Skip == "" && c.NA == "" && len(c.Steps) > 0 }
