package rig

import (
	"cmp"
	"context"
	"fmt"

	"midwatch/internal/device/android"
	"midwatch/internal/suite"
)

// A Loader loads one suite for a key under `devices`, as [suite.Options] has it.
type Loader func(device string) (*suite.Suite, error)

// Place returns the order, less its Key, for a platform and a device, either of which may be
// empty. Its suite has the values of the device that [Open] will use, and one hash on all devices.
// A phone that cannot be found is left for Open to report, like any other fault of the rig.
func Place(ctx context.Context, load Loader, platform, device string) (Order, error) {
	return place(ctx, load, platform, device, false)
}

// PlaceAmongOthers is [Place] for one of several devices. In a suite that has
// no `devices`, any name will do for an instance.
func PlaceAmongOthers(ctx context.Context, load Loader, platform, device string) (Order, error) {
	return place(ctx, load, platform, device, true)
}

func place(ctx context.Context, load Loader, platform, device string, several bool) (o Order, err error) {
	o.Device = device
	if o.Suite, err = load(""); err != nil {
		return o, err
	}
	if o.Platform, err = o.Suite.Platform(platform); err != nil {
		return o, err
	}
	if anyName := several && len(o.Suite.Devices) == 0; o.Platform.Android == nil && device != "" && !anyName && !o.Suite.Lists(device) {
		return o, fmt.Errorf("the platform %s runs on this host, where --device names an instance: add %q under `devices`, or choose a phone's platform with --platform",
			o.Platform.Name, device)
	}
	if len(o.Suite.Devices) == 0 {
		return o, nil
	}
	if o.Platform.Android != nil && device == "" {
		if phone, err := android.Choose(ctx, ""); err == nil {
			o.Device = phone.Serial
		}
	}
	general := o.Suite
	if o.Suite, err = load(o.entry()); err != nil {
		return o, err
	}
	o.Suite.CountAs(general)
	o.Platform, err = o.Suite.Platform(platform)
	return o, err
}

// entry is the device's key under `devices`. On this host it is by default the platform's name.
func (o Order) entry() string {
	if o.Platform.Android != nil {
		return o.Device
	}
	return cmp.Or(o.Device, o.Platform.Name)
}

// fits refuses a suite that may hold another device's account.
func (o Order) fits(entry string) error {
	if len(o.Suite.Devices) > 0 && o.Suite.Device.Key != entry {
		return fmt.Errorf("the suite was not loaded with the values of the device %s; name it with --device", entry)
	}
	return nil
}
