package rig

import (
	"context"
	"fmt"

	"midwatch/internal/device/android"
	"midwatch/internal/suite"
)

// All names every device for a platform: each attached phone, or on this host each entry under `devices`.
func All(ctx context.Context, s *suite.Suite, p suite.Platform) (names []string, err error) {
	if p.Android != nil {
		return android.Serials(ctx)
	}
	for _, d := range s.Devices {
		names = append(names, d.Key)
	}
	if names == nil {
		err = fmt.Errorf("the platform %s runs on this host, and the suite has no `devices`; list some there, or name instances, as in --device a,b", p.Name)
	}
	return names, err
}
