package suite_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/suite"
)

func TestVariablesSetElsewhere(t *testing.T) {
	const text = `secrets: [PASSWORD]
notify: {webhook: '${HOOK}'}
platforms:
  phone: {android: {package: '${PACKAGE}', install: '${APK}'}}
cases:
  - id: login
    steps:
      - type: ${PASSWORD}
      - wait: ${PAUSE}
      - expect: {log: 'Hello ${USER_NAME}'}
`
	load := func(text string, elsewhere bool) (*suite.Suite, error) {
		file := filepath.Join(t.TempDir(), "suite.yaml")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return suite.Load(file, suite.Options{Elsewhere: elsewhere})
	}
	s, err := load(text, true)
	if err != nil {
		t.Fatal(err)
	}
	if slices.Sort(s.Unset); !slices.Equal(s.Unset, []string{"APK", "HOOK", "PACKAGE", "PASSWORD", "PAUSE", "USER_NAME"}) || !s.Secrets.Has("PASSWORD") {
		t.Errorf("left %q", s.Unset)
	}
	if _, err := load(text, false); err == nil {
		t.Error("it loaded for this host")
	}
	if _, err := load(text+"      - wait: soon\n", true); err == nil || !strings.Contains(err.Error(), "soon") {
		t.Errorf("a mistake beside them gave %v", err)
	}
}
