//go:build !linux && !darwin && !windows

package awake

import (
	"context"
	"errors"
)

func hold(context.Context) (func(), error) { return nil, errors.ErrUnsupported }
