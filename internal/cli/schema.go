package cli

import (
	"github.com/spf13/cobra"

	"midwatch/internal/suite"
)

func schemaCommand() *cobra.Command {
	var cases bool
	cmd := &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of suite.yaml, which gives editors completion",
		Example: "  midwatch schema > suite.schema.json\n  midwatch schema --cases > cases.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			which := suite.SuiteSchema
			if cases {
				which = suite.CasesSchema
			}
			text, err := which.JSON()
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
	cmd.Flags().BoolVar(&cases, "cases", false, "print the schema of the files in cases/ instead")
	return cmd
}
