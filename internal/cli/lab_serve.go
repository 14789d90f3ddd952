package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"midwatch/internal/lab/hub"
)

func labServeCommand() *cobra.Command {
	var c hub.Config
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the hub, which keeps a lab's queue and results",
		Example: "  midwatch lab serve --listen 0.0.0.0:4222",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			data, err := labData(c.Dir)
			if err != nil {
				return err
			}
			c.Dir, c.Token, c.Log = filepath.Join(data, "hub"), labToken(cmd.Context()), cmd.ErrOrStderr()
			h, err := hub.Start(cmd.Context(), c)
			if err != nil {
				return err
			}
			defer h.Close()
			how := "for this machine only"
			if h.Secure() {
				how = "with TLS"
			}
			_, _ = fmt.Fprintf(cmd.OutOrStdout(), "The hub is listening on %s, %s. Its data is in %s.\n", h.URL(), how, c.Dir)
			<-cmd.Context().Done()
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&c.Listen, "listen", "127.0.0.1:4222", "listen on `HOST:PORT`; beyond loopback, with TLS only")
	flags.StringVar(&c.Dir, "data", "", "keep queues and results in `DIR` (default: $MIDWATCH_DATA, or .midwatch in the home folder)")
	flags.StringVar(&c.Cert, "tls-cert", "", "use the certificate in `FILE`, in place of one made from the token")
	flags.StringVar(&c.Key, "tls-key", "", "take that certificate's key from `FILE`")
	return cmd
}
