package suite

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func reference(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile("../../docs/suite.md")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// documentedSuites returns the reference's examples, and a folder with the files that they name.
func documentedSuites(t testing.TB) (examples []string, dir string) {
	t.Helper()
	for _, m := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(reference(t), -1) {
		examples = append(examples, m[1])
	}
	if len(examples) == 0 {
		t.Fatal("the reference has no examples")
	}
	content := files{"fixtures/home/.keep": ""}
	for name := range strings.FieldsSeq("play-button map offer news ship crate buy receipt") {
		content["images/"+name+".png"] = noise(1, 24, 16)
	}
	return examples, folder(t, content)
}

func TestDocumentedSuitesLoad(t *testing.T) {
	examples, dir := documentedSuites(t)
	for _, text := range examples {
		write(t, dir, files{"suite.yaml": text})
		s, err := Load(dir, options())
		if err != nil {
			t.Fatal(err)
		}
		if warnings := s.Review().Warnings; len(warnings) > 0 {
			t.Error(warnings)
		}
	}
}

func TestEveryVerbAndKeyIsDocumented(t *testing.T) {
	text, l := reference(t), newLoader(".", Options{})
	for _, verb := range l.verbNames() {
		if !strings.Contains(text, "| `"+verb+": ") {
			t.Errorf("the verb %s is missing", verb)
		}
	}
	for name := range l.keys {
		if regexp.MustCompile(`^[a-z]{2,}$`).MatchString(name) && !strings.Contains(text, "`"+name+"`") {
			t.Errorf("the key %s is missing", name)
		}
	}
}
