package rig

import (
	"context"
	"errors"
	"fmt"

	"midwatch/internal/device/process"
	"midwatch/internal/suite"
)

// Hook runs the platform's command for a hook, if it has one. When the context
// ends first, the hook is ended with all that it started.
func (r *Rig) Hook(ctx context.Context, hook suite.Hook) error {
	command := r.platform.Hooks[hook]
	if len(command) == 0 {
		return nil
	}
	err := r.chores.Run(ctx, process.Spec{Command: command, Dir: r.suite.Dir, Env: r.env()})
	failure, ran := errors.AsType[*process.ChoreError](err)
	switch {
	case err == nil:
		return nil
	case !ran:
		return fmt.Errorf("the %s hook could not be run: %w", hook, err)
	case failure.Said == "":
		return fmt.Errorf("the %s hook, %s, %w", hook, command[0], err)
	}
	// Masked before it is quoted, which can change how a secret is spelled.
	return fmt.Errorf("the %s hook, %s, %w; its output ends with %q", hook, command[0], err, r.suite.Secrets.Mask(failure.Said))
}
