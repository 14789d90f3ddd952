package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"midwatch/internal/night"
	"midwatch/internal/record"
	"midwatch/internal/rig"
	"midwatch/internal/suite"
)

// givenFlags returns the flags on the command line that say what a run does,
// leaving out those that [record.Orders] keeps elsewhere or not at all.
func givenFlags(cmd *cobra.Command) map[string][]string {
	given := map[string][]string{}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		given[flag.Name] = []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			given[flag.Name] = list.GetSlice()
		}
	})
	for _, name := range []string{"attach", "data", "detach", "failed-in", "json", "platform", "resume", "set"} {
		delete(given, name)
	}
	return given
}

// keepArguments adds to a new run's orders what --resume will need. Values
// that hold a secret, or that came from the environment, are only named.
func (f *runFlags) keepArguments(cmd *cobra.Command, secrets suite.Secrets) {
	f.orders.Flags = givenFlags(cmd)
	for name, values := range f.orders.Flags {
		f.orders.Flags[name] = nil
		for _, value := range values {
			f.orders.Flags[name] = append(f.orders.Flags[name], secrets.Mask(value))
		}
	}
	f.orders.Values = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(f.used)) {
		value, typed := f.typed[name]
		if typed && !secrets.Has(name) && secrets.Mask(value) == value {
			f.orders.Values[name] = value
		} else if typed || f.used[name] == fromEnvironment {
			f.orders.Withheld = append(f.orders.Withheld, name)
		}
	}
}

// keepRerun adds the command with which the report says to run a case again.
func (f *runFlags) keepRerun(cmd *cobra.Command, args []string, secrets suite.Secrets) {
	words := []string{cmd.Root().Name(), "demo"}
	if cmd.Name() != "demo" {
		words = append(words[:1], "run", rig.RealPath(suitePath(args)))
	} else if which := cmd.Flags().Lookup("suite"); which.Changed {
		words = append(words, "--suite", which.Value.String())
	}
	words = append(words, "--platform", f.orders.Platform)
	if f.device != "" {
		words = append(words, "--device", f.device)
	}
	for _, name := range slices.Sorted(maps.Keys(f.orders.Values)) {
		words = append(words, "--set", name+"="+f.orders.Values[name])
	}
	for _, word := range words {
		f.orders.Rerun = append(f.orders.Rerun, secrets.Mask(word))
	}
}

// recall finds the run to resume, and sets the flags as it had them.
func (f *runFlags) recall(cmd *cobra.Command) error {
	err := archive{data: f.data}.read(cmd.Context(), func(ctx context.Context, store *record.Store) (err error) {
		f.resumed, f.orders, err = store.Unfinished(ctx, f.orders.Suite, f.platform)
		return err
	})
	if errors.Is(err, record.ErrNoRun) {
		return fmt.Errorf("nothing to resume: %s holds no unfinished run of this suite; check --data and --platform, %s", f.data, night.OrStartAfresh)
	} else if err != nil {
		return err
	}
	f.platform = f.orders.Platform
	return night.CannotResume(f.resumed, cmp.Or(f.recallFlags(cmd), f.recallValues()))
}

func (f *runFlags) recallFlags(cmd *cobra.Command) error {
	given := givenFlags(cmd)
	for _, name := range slices.Sorted(maps.Keys(given)) {
		// The disk budget may change: the run may have stopped for want of space.
		if was := f.orders.Flags[name]; name != "evidence" && !slices.Equal(given[name], was) {
			how := "without --" + name
			if was != nil {
				how = fmt.Sprintf("with --%s %s", name, strings.Join(was, ", "))
			}
			return fmt.Errorf("it was started %s, and goes on as it was started; leave out --%s, %s", how, name, night.OrStartAfresh)
		}
	}
	for name, values := range f.orders.Flags {
		if given[name] != nil {
			continue
		}
		for _, value := range values {
			if err := cmd.Flags().Set(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *runFlags) recallValues() error {
	for _, name := range slices.Sorted(maps.Keys(f.orders.Values)) {
		if value, typed := f.typed[name]; typed && value != f.orders.Values[name] {
			return fmt.Errorf("it was started with another value of %s; leave out --set %[1]s, %s", name, night.OrStartAfresh)
		}
		f.set = append(f.set, name+"="+f.orders.Values[name])
	}
	missing := slices.DeleteFunc(slices.Clone(f.orders.Withheld), func(name string) bool {
		_, typed := f.typed[name]
		_, inherited := os.LookupEnv(name)
		return typed || inherited
	})
	if len(missing) > 0 {
		return fmt.Errorf("it needs %s again, since secrets and the environment are never stored; give each with --set NAME=VALUE or in the environment",
			strings.Join(missing, ", "))
	}
	return nil
}
