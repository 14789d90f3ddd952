package doctor

import (
	"context"
	"errors"
	"slices"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/prose"
)

// bridge tries the platform's bridge, if it has one.
func (t *trial) bridge(ctx context.Context) {
	const name = "bridge"
	if t.Rig.Locator == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, choreTime)
	defer cancel()
	asked := time.Now()
	layout, err := t.Rig.Locator.Widgets(ctx, "/*")
	took := time.Since(asked)
	if err == nil {
		if layout, err = t.Rig.Locator.Tree(ctx); errors.Is(err, errors.ErrUnsupported) {
			t.ok(name, "it answers a query in %v, and lists no tree", prose.Brief(took))
			return
		}
	}
	switch widgets := slices.Concat(layout.Found...); {
	case errors.Is(err, errors.ErrUnsupported):
		t.add(name, device.Unchecked, "it tells of no widgets, so targets need an image, a text or a point", "")
	case err != nil:
		t.add(name, device.Fault, err.Error(), "Look in the game's log for an error from its bridge.")
	case took > t.Suite.Limits.React/2:
		t.add(name, device.Warning, "a query takes "+prose.Brief(took).String(), "Raise limits.react, or use a faster link.")
	default:
		t.ok(name, "%s; a query takes %v", prose.Count(len(widgets), "widget", "widgets"), prose.Brief(took))
	}
}
