package draft

import (
	"os"
	"strings"
	"testing"

	"midwatch/internal/suite"
)

func TestTypedTextIsMadeASecretEvenAfterASave(t *testing.T) {
	t.Setenv("TAKEN", "other")
	for _, declared := range []string{"", "secrets: []\n", "secrets: TAKEN\n", "secrets: [TAKEN]\n", "secrets:\n  - TAKEN\n"} {
		t.Setenv("PIN", "") // so that it is put back
		must(t, os.Unsetenv("PIN"))
		dir := t.TempDir()
		write(t, dir, stored(t, open(t, files{"suite.yaml": head + first})))
		write(t, dir, files{"suite.yaml": declared + head + first})
		f, err := Open(func() (*suite.Suite, error) { return suite.Load(dir, suite.Options{Environment: os.LookupEnv}) })
		must(t, err)
		d := &Draft{Title: "Sign in", Steps: []Step{{Verb: Type, Text: "sesame"}, logged("as sesame$")}}
		save(t, f, d)
		for _, name := range []string{"", "a b", "TAKEN"} {
			if f.MakeSecret(d.Steps[0], name) == nil {
				t.Errorf("the name %q was accepted", name)
			}
		}
		must(t, f.MakeSecret(d.Steps[0], "PIN"))
		save(t, f, d)
		text := stored(t, f)["suite.yaml"]
		if strings.Contains(text, "sesame") || !strings.Contains(text, "type: ${PIN}") || f.Suite.Secrets.Has("TAKEN") != strings.Contains(declared, "TAKEN") {
			t.Errorf("after %q the file holds\n%s", declared, text)
		}
	}
}
