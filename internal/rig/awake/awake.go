// Package awake keeps the host from going to sleep during a run.
package awake

import (
	"context"
	"fmt"
	"sync"
)

// Hold keeps the host awake until release is called or the process ends, however
// it ends. The context bounds only the asking. A host that has nothing to put it
// to sleep, such as a container, is no error. Even after an error, release may
// be called.
func Hold(ctx context.Context) (release func(), err error) {
	if release, err = hold(ctx); err != nil {
		return func() {}, fmt.Errorf("%w; turn sleep off in the host's settings", err)
	}
	return sync.OnceFunc(release), nil
}
