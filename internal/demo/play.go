package demo

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"runtime"
	"strconv"
	"time"

	"midwatch/internal/demo/fault"
	"midwatch/internal/demo/game"
	"midwatch/internal/engine"
)

// EnvJournal names the folder of a [fault.Journal], whose plan the game follows.
const EnvJournal = "SKYFORGE_JOURNAL"

// longestFit bounds a fault that only a kill should end, in case none comes.
const longestFit = 2 * time.Minute

// Play is the game's process. In a cycle of a run it has that cycle's trouble;
// started by hand, it has none. fps is as in [engine.Options].
func Play(ctx context.Context, size image.Point, fps int, log io.Writer) (err error) {
	trouble, err := troubleOfCycle()
	if err != nil {
		return fmt.Errorf("%s names no usable journal; unset it: %w", EnvJournal, err)
	}
	defer func() { err = errors.Join(err, trouble.Close()) }()
	switch trouble.Strike(fault.AtLaunch) {
	case fault.FailedLaunch:
		return errors.New("the graphics device could not be created")
	case fault.Deaf:
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), longestFit)
		defer cancel()
	default:
	}
	g := game.New(game.Options{Size: size, Log: log, Trouble: trouble, Seize: seize})
	return engine.Run(ctx, g, engine.Options{Title: "Skyforge", FPS: fps})
}

func troubleOfCycle() (*fault.Trouble, error) {
	cycle, _ := strconv.Atoi(os.Getenv("MIDWATCH_CYCLE"))
	journal := fault.Journal(os.Getenv(EnvJournal))
	switch {
	case cycle < 1:
		return fault.New(), nil
	case journal == "":
		return fault.New(game.Harmless(cycle)...), nil
	}
	plan, err := journal.Plan()
	if err != nil {
		return nil, err
	}
	return journal.Launch(os.Getenv("MIDWATCH_RUN"), cycle, plan.Faults(cycle, game.Sites()))
}

// seize crashes or freezes this process. Where it cannot be signalled, it is
// left busy.
func seize(kind fault.Kind) {
	if self, err := os.FindProcess(os.Getpid()); err == nil {
		switch kind {
		case fault.Crash:
			_ = self.Kill()
		case fault.Suspend:
			suspend(self)
		default:
		}
	}
	for start := time.Now(); time.Since(start) < longestFit; {
		runtime.Gosched()
	}
}
