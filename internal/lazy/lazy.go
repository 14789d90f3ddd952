// Package lazy puts off work that every command would otherwise do as it starts.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is [regexp.MustCompile] at the first call of its result.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
