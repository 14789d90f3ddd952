package suite

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fence       = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ +(.*?)\s*$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	for _, m := range heading.FindAllStringSubmatch(fence.ReplaceAllString(page, ""), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	pages, listed := manual(t), map[string]bool{}
	for name, page := range pages {
		for _, m := range link.FindAllStringSubmatch(fence.ReplaceAllString(page, ""), -1) {
			if strings.Contains(m[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(m[1], "#")
			target := name
			if file != "" {
				target = path.Join(path.Dir(name), file)
			}
			if _, err := os.Stat(path.Join(repository, target)); err != nil {
				t.Errorf("%s links to %s: %v", name, m[1], err)
			} else if anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s links to %s, but that page has only %q", name, m[1], anchorsOf(pages[target]))
			}
			if name == "README.md" {
				listed[target] = true
			}
		}
	}
	for name := range pages {
		if path.Dir(name) == "docs" && !listed[name] {
			t.Errorf("the README does not list %s", name)
		}
	}
}
