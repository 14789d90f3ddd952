package cli

import "github.com/spf13/cobra"

func warningsCommand() *cobra.Command { return &cobra.Command{Use: "warnings"} }
