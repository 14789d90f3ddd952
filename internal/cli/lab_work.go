package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"midwatch/internal/lab/worker"
	"midwatch/internal/prose"
	"midwatch/internal/record"
)

type workFlags struct {
	hub     hubFlags
	suite   suiteFlags
	name    string
	data    string
	devices []string
	labels  []string
}

func labWorkCommand() *cobra.Command {
	var f workFlags
	cmd := &cobra.Command{
		Use:   "work",
		Short: "Offer this host's devices to a lab",
		Long: "Offer this host's devices to a lab, until it is stopped: each attached phone, and the host\n" +
			"itself for desktop and bridge platforms. Whoever has the lab's token can run commands here.",
		Example: "  midwatch lab work --lab nats://hub:4222 --name rack-1\n  midwatch lab work --lab nats://hub:4222 --device R58M12ABCDE --label tier=low",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := f.config(cmd.Context())
			if err != nil {
				return err
			}
			var printing sync.Mutex
			c.Say = func(line string) {
				printing.Lock()
				defer printing.Unlock()
				_, _ = fmt.Fprintln(cmd.ErrOrStderr(), time.Now().Format(time.TimeOnly), prose.Plain(line))
			}
			c.Warn = func(err error) { c.Say("midwatch: " + err.Error()) }
			return worker.Run(cmd.Context(), c)
		},
	}
	flags := cmd.Flags()
	f.hub.register(flags)
	flags.StringVar(&f.name, "name", "", "call this worker `NAME`, which no other in the lab may have (default: the host's name)")
	flags.StringArrayVar(&f.devices, "device", nil, "offer only the phone with this `SERIAL` or HOST:PORT, or the instance of this name; may be repeated")
	flags.StringArrayVar(&f.labels, "label", nil, "describe the devices as `KEY=VALUE`, for runs to choose by; may be repeated")
	flags.StringArrayVar(&f.suite.set, "set", nil, "give suites' ${NAME} a value on this host, as `NAME=VALUE`; may be repeated")
	flags.StringVar(&f.data, "data", "", "keep the outbox and suites in `DIR` (default: $MIDWATCH_DATA, or .midwatch in the home folder)")
	return cmd
}

func (f *workFlags) config(ctx context.Context) (c worker.Config, err error) {
	c = worker.Config{Name: f.name, Version: version(), Devices: f.devices}
	if c.Access, err = f.hub.access(ctx); err != nil {
		return c, err
	}
	if c.Name == "" {
		if c.Name, err = os.Hostname(); err != nil {
			return c, fmt.Errorf("%w; name this worker with --name", err)
		}
	}
	if slices.Contains(c.Devices, "") || slices.Contains(c.Devices, "all") {
		return c, errors.New("--device takes one phone's serial or one instance's name; leave it out to offer every phone and this host")
	}
	if c.Labels, err = parseLabels(f.labels); err != nil {
		return c, err
	}
	if c.Values, err = f.suite.values(); err != nil {
		return c, err
	}
	if _, set := c.Values["MIDWATCH"]; !set {
		if c.Values["MIDWATCH"], err = os.Executable(); err != nil {
			return c, err
		}
	}
	data, err := labData(f.data)
	c.Dir = filepath.Join(data, "workers", record.LaneKey(c.Name))
	return c, err
}
