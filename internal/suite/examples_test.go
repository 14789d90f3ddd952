package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

const repository = "../.."

var yamlFence = regexp.MustCompile("(?ms)^( *)```ya?ml\\b[^\n]*\n(.*?)^ *```")

// manual returns the text of every Markdown page, by its path in the repository.
func manual(t testing.TB) map[string]string {
	t.Helper()
	pages := map[string]string{}
	err := filepath.WalkDir(repository, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".md" {
			pages[filepath.ToSlash(path[len(repository)+1:])], err = readText(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// yamlExamples returns every YAML example in the manual, by its place.
func yamlExamples(t testing.TB) map[string]string {
	t.Helper()
	examples := map[string]string{}
	for name, page := range manual(t) {
		for _, m := range yamlFence.FindAllStringSubmatchIndex(page, -1) {
			place := fmt.Sprintf("%s:%d", name, strings.Count(page[:m[0]], "\n")+1)
			examples[place] = strings.ReplaceAll("\n"+page[m[4]:m[5]], "\n"+page[m[2]:m[3]], "\n")[1:]
		}
	}
	if len(examples) == 0 {
		t.Fatal("the manual has no examples")
	}
	return examples
}

func TestEveryExampleLoads(t *testing.T) {
	for place, text := range yamlExamples(t) {
		t.Run(place, func(t *testing.T) {
			var doc any
			if err := yaml.Unmarshal([]byte(HideBraces(text)), &doc); err != nil {
				t.Fatal(err)
			}
			if m, ok := doc.(tree); ok && m["jobs"] != nil {
				return // a CI server's, so parsing it is all that the loader could do
			}
			text := loadWithStandIns(t, asSuite(doc))
			if err := validate(t, SuiteSchema, text); err != nil {
				t.Errorf("it does not fit the schema: %v", err)
			}
		})
	}
}

type tree = map[string]any

// asSuite puts a list of steps into a case and cases into a suite, and gives that what every suite needs.
func asSuite(doc any) tree {
	if list, ok := doc.([]any); ok {
		if first, _ := list[0].(tree); first["id"] == nil {
			list = []any{tree{"id": "example", "steps": list}}
		}
		doc = tree{"cases": list}
	}
	s, _ := doc.(tree)
	if s["id"] != nil {
		s = tree{"cases": []any{s}}
	}
	for key, standIn := range (tree{
		"platforms": tree{"pc": tree{"desktop": tree{"command": "./game"}, "bridge": true}},
		"log":       tree{"rpc": `<- (?P<name>\w+)`, "state": `-> (?P<name>\w+)`},
		"cases":     []any{tree{"id": "stand-in"}},
	}) {
		if s[key] == nil {
			s[key] = standIn
		}
	}
	return s
}

var lacking = regexp.MustCompile(`^(?:unknown|cannot use the|there is no) (\w+) "([^"]+)"`)

// loadWithStandIns supplies what an example names and leaves to the reader, and
// returns the suite that loaded. Any other mistake fails the test.
func loadWithStandIns(t *testing.T, s tree) string {
	t.Helper()
	dir := folder(t, nil)
	var supplied []string
	for {
		data, err := yaml.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		text := ShowBraces(string(data))
		write(t, dir, files{"suite.yaml": text})
		_, err = Load(dir, Options{Lookup: func(name string) (string, bool) { return "https://example.com/" + name, true }})
		if err == nil {
			return text
		}
		problems, _ := errors.AsType[Problems](err)
		before := len(supplied)
		for _, p := range problems {
			if m := lacking.FindStringSubmatch(p.Message); m != nil && !slices.Contains(supplied, m[0]) && supply(t, dir, s, m[1], m[2]) {
				supplied = append(supplied, m[0])
			}
		}
		if len(supplied) == before {
			t.Fatal(err)
		}
	}
}

func supply(t *testing.T, dir string, s tree, what, name string) bool {
	t.Helper()
	declare := func(parent tree, key string, value any) {
		if parent[key] == nil {
			parent[key] = tree{}
		}
		parent[key].(tree)[name] = value
	}
	add := func(key string, item tree) {
		list, _ := s[key].([]any)
		s[key] = append(list, item)
	}
	steps := []any{tree{"tap": "start"}}
	switch what {
	case "target":
		write(t, dir, files{"images/" + name + ".png": noise(1, 24, 16)})
	case "image":
		write(t, dir, files{name: noise(1, 24, 16)})
	case "folder":
		write(t, dir, files{name + "/.keep": ""})
	case "screen":
		declare(s, "screens", tree{"see": "start"})
	case "routine":
		declare(s, "routines", steps)
	case "case":
		add("cases", tree{"id": name})
	case "popup":
		add("popups", tree{"id": name, "see": "start", "steps": steps})
	case "action", "file":
		for _, platform := range s["platforms"].(tree) {
			declare(platform.(tree), what+"s", "./stand-in")
		}
	default:
		return false
	}
	return true
}
