package web

import (
	"regexp"
	"strings"
	"testing"
)

func TestNoFileMakesMarkupOrEndsItsElement(t *testing.T) {
	forbidden := regexp.MustCompile(`(?i)innerHTML|outerHTML|insertAdjacentHTML|document\.write|</script|</style|<!--|https?://`)
	if found := forbidden.FindAllString(strings.Join(texts("*"), "\n"), -1); found != nil {
		t.Errorf("the page's files hold %q", found)
	}
}
