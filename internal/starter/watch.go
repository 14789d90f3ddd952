package starter

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"time"

	"github.com/shirou/gopsutil/v4/load"

	"midwatch/internal/gamelog"
	"midwatch/internal/rig"
	"midwatch/internal/vision"
)

const (
	// A launch is watched until it has a picture and its log has been quiet for a while, or for listenTime.
	quietTime, listenTime = 1500 * time.Millisecond, 8 * time.Second
	// A busy host stretches both, up to these.
	mostSlowdown, longestListen = 10, 30 * time.Second
	lookPace                    = 250 * time.Millisecond
)

// slowdown is how many times as long as usual a game on this host may take to load.
func slowdown(ctx context.Context) float64 {
	avg, err := load.AvgWithContext(ctx)
	if err != nil {
		return 1
	}
	return min(max(avg.Load1/float64(runtime.NumCPU()), 1), mostSlowdown)
}

// watch launches the game, waits for its load to end, and returns the size of its picture.
func watch(ctx context.Context, r *rig.Rig, feed *gamelog.Feed, ear *listener, slow float64) (image.Point, error) {
	if _, err := feed.Launching(ctx); err != nil {
		return image.Point{}, err
	}
	ended, err := r.Launch(ctx)
	if err != nil {
		return image.Point{}, err
	}
	var (
		frame        image.RGBA
		tiles        vision.Tiles
		heard, drawn bool
	)
	stretch := func(d time.Duration) time.Duration { return min(time.Duration(float64(d)*slow), longestListen) }
	looks := time.NewTicker(lookPace)
	defer looks.Stop()
	for lively, limit := time.Now(), time.Now().Add(stretch(listenTime)); time.Now().Before(limit) && (!heard || time.Since(lively) < stretch(quietTime)); {
		select {
		case <-ear.heard:
			heard, lively = true, time.Now()
		case <-looks.C:
			// Motion tells nothing, since a title screen has it too. If capture fails, the last one tells.
			if !drawn && r.Device.Capture(ctx, &frame) == nil {
				tiles.Measure(&frame)
				drawn, lively = !tiles.Blank(), time.Now()
			}
		case exit := <-ended:
			return image.Point{}, fmt.Errorf("the game %v just after it started; its command must stay in the foreground", exit)
		case <-ctx.Done():
			return image.Point{}, ctx.Err()
		}
	}
	err = errors.Join(r.Device.Capture(ctx, &frame), feed.Sync(ctx))
	return frame.Rect.Size(), err
}
