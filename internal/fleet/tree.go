package fleet

import (
	"context"
	"errors"
	"os"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/rig"
	"midwatch/internal/runner"
	"midwatch/internal/suite"
)

// scratchBudget is ample for the evidence of one case, which nobody reads.
const scratchBudget = 2e9

// ReadTree plays one case as a run would, and reads the tree at its end. A case
// that went wrong gives an error, and the tree too if the game is still there.
func ReadTree(ctx context.Context, order rig.Order, visit *suite.Case, warn func(error)) (*device.Layout, error) {
	scratch, err := os.MkdirTemp("", "midwatch-widgets-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	r, _, err := Equip(ctx, order, true, warn, nil)
	if err != nil {
		return nil, err
	}
	reader := &treeReader{locator: r.Locator, err: errors.New("it ended before the game was asked")}
	locker := evidence.Open(scratch, scratchBudget)
	err = runner.Run(ctx, runner.Config{
		ID: visit.ID, Platform: order.Platform.Name, Plan: event.Plan{Cycles: 1}, Suite: order.Suite, Cases: []*suite.Case{visit},
		Rig: r, Evidence: locker, Sink: reader, Now: time.Now,
	})
	closing, cancel := Errand(ctx)
	defer cancel()
	warn(errors.Join(err, r.Close(closing), locker.Close()))
	return reader.tree, reader.err
}

// A treeReader is the sink of a run that is not recorded.
type treeReader struct {
	locator device.Locator
	tree    *device.Layout
	err     error
}

func (t *treeReader) Append(ctx context.Context, e event.Event) error {
	ended, ok := e.(event.CaseEnded)
	if !ok {
		return nil
	}
	var tree device.Layout
	if tree, t.err = t.locator.Tree(ctx); t.err == nil {
		t.tree = &tree
	}
	if r := ended.Result; r.Verdict() == event.Fail || r.Verdict() == event.Blocked || r.Reason == event.TargetUnmapped {
		t.err = errors.New(r.Detail)
	}
	return nil
}
