package rig

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/suite"
)

// An unplugged device is lost until a time.
type unplugged struct {
	device.Device
	until time.Time
}

func (u unplugged) Repair(ctx context.Context) error { return u.Check(ctx) }
func (unplugged) Close(context.Context) error        { return nil }

func (u unplugged) Check(context.Context) error {
	if time.Now().Before(u.until) {
		return device.ErrLost
	}
	return nil
}

func TestRepairKeepsTryingUntilItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dev := unplugged{until: time.Now().Add(5 * time.Minute)}
		r, err := On(t.Context(), dev, new(suite.Suite), suite.Platform{Bridge: new(suite.Program)})
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := r.Repair(ctx); !errors.Is(err, device.ErrLost) || !errors.Is(r.Check(t.Context()), device.ErrLost) {
			t.Errorf("while it is unplugged: %v", err)
		}
		if err := r.Repair(t.Context()); err != nil || time.Since(dev.until) > longestPause {
			t.Errorf("%v after it was plugged in: %v", time.Since(dev.until), err)
		}
		if err := r.Close(t.Context()); err != nil {
			t.Error(err)
		}
	})
}
