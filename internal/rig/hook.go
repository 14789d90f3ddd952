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
	return r.command(ctx, "the "+string(hook)+" hook", command)
}

// Act runs one of the platform's actions, as a hook is run.
func (r *Rig) Act(ctx context.Context, name string) error {
	command := r.platform.Actions[name]
	if len(command) == 0 {
		return fmt.Errorf("the platform has no action %s", name)
	}
	return r.command(ctx, "the action "+name, command)
}

func (r *Rig) command(ctx context.Context, what string, command []string) error {
	err := r.chores.Run(ctx, process.Spec{Command: command, Dir: r.suite.Dir, Env: r.env()})
	failure, ran := errors.AsType[*process.ChoreError](err)
	switch {
	case err == nil:
		return nil
	case !ran:
		return fmt.Errorf("%s could not be run: %w", what, err)
	case failure.Said == "":
		return fmt.Errorf("%s, %s, %w", what, command[0], err)
	}
	// Masked before it is quoted, which can change how a secret is spelled.
	return fmt.Errorf("%s, %s, %w; its output ends with %q", what, command[0], err, r.suite.Secrets.Mask(failure.Said))
}
