package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"midwatch/internal/lab"
)

func labCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lab",
		Short: "Share runs among the devices of many hosts",
		Long:  "Share runs among the devices of many hosts. Each of them needs the same secret in " + lab.TokenVariable + ".",
		Example: "  midwatch lab serve --listen 0.0.0.0:4222\n  midwatch lab work --lab nats://hub:4222 --name rack-1\n" +
			"  midwatch run my-suite --lab nats://hub:4222 --cycles 200\n  midwatch lab status --lab nats://hub:4222",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(labDropCommand(), labServeCommand(), labStatusCommand(), labWorkCommand())
	return cmd
}

type labTokenKey struct{}

// takeLabToken moves the token from the environment into the context, so that
// no program inherits it, and no suite reads it.
func takeLabToken(ctx context.Context) context.Context {
	token := os.Getenv(lab.TokenVariable)
	_ = os.Unsetenv(lab.TokenVariable) // the name is valid
	return context.WithValue(ctx, labTokenKey{}, token)
}

func labToken(ctx context.Context) string {
	token, _ := ctx.Value(labTokenKey{}).(string)
	return token
}

// hubFlags say how to reach a hub.
type hubFlags struct{ lab.Access }

func (f *hubFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.URL, "lab", "", "use the hub at `URL`, such as nats://HOST:4222; its token comes from $"+lab.TokenVariable)
	flags.StringVar(&f.CA, "tls-ca", "", "trust a hub whose certificate is signed by an authority in `FILE`")
	flags.StringVar(&f.Cert, "tls-cert", "", "show the certificate in `FILE` to a cluster that asks for one")
	flags.StringVar(&f.Key, "tls-key", "", "take that certificate's key from `FILE`")
	flags.IntVar(&f.Replicas, "replicas", 1, "on a NATS cluster, keep the lab's data on `N` servers")
}

// dial connects to the hub. An error that is lab.ErrAway may mend.
func (f *hubFlags) dial(ctx context.Context) (*lab.Conn, error) {
	access, err := f.access(ctx)
	if err != nil {
		return nil, err
	}
	return lab.Dial(ctx, access)
}

func (f *hubFlags) access(ctx context.Context) (lab.Access, error) {
	access := f.Access
	if access.Token = labToken(ctx); f.URL == "" {
		return access, errors.New("name the hub with --lab nats://HOST:PORT")
	}
	return access, nil
}

// labData is the folder of a hub or a worker. It is not the cache, as results may be nowhere else.
func labData(given string) (string, error) {
	if data := cmp.Or(given, os.Getenv("MIDWATCH_DATA")); data != "" {
		return data, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; choose a folder with --data", err)
	}
	return filepath.Join(home, ".midwatch"), nil
}
