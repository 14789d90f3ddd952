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
}

func (f *suiteFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "give the suite's ${NAME} a value, as `NAME=VALUE`; may be repeated")
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON document, and nothing else, on standard output")
}

// load loads the suite that the arguments name, by default the current folder.
func (f *suiteFlags) load(args []string) (*suite.Suite, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	values := map[string]string{"MIDWATCH": self}
	for i, pair := range f.set {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			// The text may be a secret, so it is not repeated.
			return nil, fmt.Errorf("--set number %d is not of the form NAME=VALUE", i+1)
		}
		values[name] = value
	}
	return suite.Load(append(args, ".")[0], suite.Options{Lookup: func(name string) (string, bool) {
		if value, ok := values[name]; ok {
			return value, true
		}
		return os.LookupEnv(name)
	}})
}
