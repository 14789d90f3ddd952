//go:build !linux && !windows

package engine

import (
	"context"
	"errors"
)

func show(context.Context, *loop, Options) error {
	return errors.New("this game opens a window only on Linux and Windows; here, run it on a `bridge` platform")
}
