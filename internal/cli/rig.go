package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/rig"
	"midwatch/internal/suite"
)

// rigFlags say where a suite is played, and where its runs are kept.
type rigFlags struct {
	suiteFlags
	data, platform, device string
}

const deviceHelp = " the phone with this `SERIAL` or HOST:PORT (default: the only one attached), or the instance of this name under devices"

// place loads the suite for a command that uses the device outside a run, and shows its mistakes if it has any.
func (f *rigFlags) place(cmd *cobra.Command, args []string) (rig.Order, archive, error) {
	order, err := f.placeOn(cmd.Context(), args, f.platform, f.device)
	where := locate(f.data, args)
	// The same key lets the next call clear up after one that was killed.
	order.Key = filepath.Join(where.data, strings.TrimSuffix(cmd.Name()+"-"+order.Platform.Name+"-"+f.device, "-"))
	return order, where, f.refuse(cmd, err)
}

func (f *suiteFlags) placeOn(ctx context.Context, args []string, platform, device string) (rig.Order, error) {
	ctx, cancel := errand(ctx)
	defer cancel()
	return rig.Place(ctx, func(key string) (*suite.Suite, error) { return f.loadFor(args, key) }, platform, device)
}
