package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/suite"
)

// suiteFlags are the flags of every command that loads a suite.
type suiteFlags struct {
	set  []string
	json bool

	used map[string]origin // the variables that the suite read

	allowEmpty bool // a suite with no case will do
	elsewhere  bool // other hosts will run it, with variables of their own

	templates *suite.Templates // nil unless it is loaded for several devices
}

// An origin is where a variable's value came from.
type origin int

const (
	fromFlags origin = iota
	fromEnvironment
)

func (f *suiteFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "give the suite's ${NAME} a value, as `NAME=VALUE`; may be repeated")
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON document, and nothing else, on standard output")
}

// values returns what --set gives.
func (f *suiteFlags) values() (map[string]string, error) {
	values := map[string]string{}
	for i, pair := range f.set {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			// The text may be a secret, so it is not repeated.
			return nil, fmt.Errorf("--set number %d is not of the form NAME=VALUE", i+1)
		}
		values[name] = value
	}
	return values, nil
}

// suitePath is the suite that the arguments name, by default the current folder.
func suitePath(args []string) string { return append(args, ".")[0] }

// load loads the suite that the arguments name, for no device in particular.
func (f *suiteFlags) load(args []string) (*suite.Suite, error) { return f.loadFor(args, "") }

// loadFor loads it with the values of one device.
func (f *suiteFlags) loadFor(args []string, device string) (*suite.Suite, error) {
	values, err := f.values()
	if err != nil {
		return nil, err
	}
	if _, set := values["MIDWATCH"]; !set {
		if values["MIDWATCH"], err = os.Executable(); err != nil {
			return nil, err
		}
	}
	f.used = map[string]origin{}
	return suite.Load(suitePath(args), suite.Options{
		Device:     device,
		AllowEmpty: f.allowEmpty,
		Elsewhere:  f.elsewhere,
		Templates:  f.templates,
		Lookup: func(name string) (string, bool) {
			value, ok := values[name]
			if ok {
				f.used[name] = fromFlags
			}
			return value, ok
		},
		Environment: func(name string) (string, bool) {
			value, ok := os.LookupEnv(name)
			if ok {
				f.used[name] = fromEnvironment
			}
			return value, ok
		},
	})
}
