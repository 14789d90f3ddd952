package suite

import (
	"strings"
	"testing"
)

func TestSelect(t *testing.T) {
	s := load(t, files{"suite.yaml": head + `screens: {lobby: {see: start}}
cases:
- {id: boot, steps: &s [key: a]}
- {id: login, steps: *s, tags: [smoke]}
- {id: shop, at: lobby, steps: *s}
- {id: skipped, at: lobby, steps: *s, skip: broken}
- {id: manual}
- {id: buy, steps: *s}
- {id: bag, at: lobby, steps: *s, tags: [smoke]}`})
	for _, c := range []struct{ ids, tags, want string }{
		{"", "", "boot login shop skipped manual buy bag"},
		{"bag shop bag", "", "shop bag"},
		{"buy", "", "shop buy"},
		{"manual", "", "manual"},
		{"buy skipped", "", "shop skipped buy"},
		{"shop", "smoke", "boot login shop bag"},
		{"shop logn", "smok", "no case has the id \"logn\"; the nearest is \"login\"\nno case has the tag \"smok\"; the nearest is \"smoke\""},
	} {
		cases, err := s.Select(strings.Fields(c.ids), strings.Fields(c.tags))
		got := ids(cases)
		if err != nil {
			got += err.Error()
		}
		same(t, c.want, got)
	}
}
