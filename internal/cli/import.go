package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/report"
	"midwatch/internal/sheet"
)

func sheetFlags(cmd *cobra.Command, opts *sheet.Options) {
	cmd.Flags().StringVar(&opts.IDColumn, "id-column", "", "the heading or letter of the sheet's `COLUMN` of ids")
	cmd.Flags().StringVar(&opts.TitleColumn, "title-column", "", "the heading or letter of the sheet's `COLUMN` of titles")
	cmd.Flags().StringArrayVar(&opts.Tabs, "tab", nil, "read only the workbook's tab `NAME`; may be repeated")
	cmd.Flags().StringVar(&opts.Encoding, "encoding", "", "the `NAME` of a text sheet's encoding if it is not Unicode, such as windows-1252 or gbk")
}

func importCommand() *cobra.Command {
	var (
		opts   sheet.Options
		into   string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "import SHEET --into SUITE",
		Short: "Make a case for each row of a case sheet",
		Long: "Make a case for each row of a case sheet (.xlsx, .csv or .tsv). A case is skipped until it has steps.\n" +
			"Importing again adds new rows and updates titles, and changes nothing else.",
		Example: "  midwatch import cases.xlsx --into my-suite\n  midwatch import cases.csv --into my-suite --id-column B --title-column Checkpoint",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if into == "" { // also from a variable that is not set
				return errors.New("name the suite's folder with --into DIR, or --into . for this one")
			}
			s, err := sheet.Read(args[0], opts)
			if err != nil {
				return err
			}
			changes, err := s.Import(into)
			if err != nil {
				return err
			}
			if asJSON {
				return report.WriteJSON(cmd.OutOrStdout(), changes)
			}
			tellImport(cmd.OutOrStdout(), changes)
			return nil
		},
	}
	cmd.Flags().StringVar(&into, "into", "", "the `SUITE`; one is started if the folder has none")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON document, and nothing else, on standard output")
	sheetFlags(cmd, &opts)
	return cmd
}

func tellImport(w io.Writer, c sheet.Changes) {
	lines := append(sheet.Some(c.Notes), fmt.Sprintf("%d added, %d retitled, %d unchanged.", len(c.Added), len(c.Retitled), c.Unchanged))
	if len(c.Files) > 0 {
		lines = append(lines, "New cases are skipped until they have steps. They are in "+strings.Join(c.Files, ", "))
	}
	if len(c.Gone) > 0 {
		lines = append(lines, "Not in the sheet, and kept in the suite: "+strings.Join(sheet.Some(c.Gone), ", "))
	}
	if c.Started != "" {
		lines = append(lines, "This is a new suite. Say how to start your game in "+c.Started)
	}
	tellPlainly(w, lines)
}
