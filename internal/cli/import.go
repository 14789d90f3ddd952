package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/prose"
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
			if into == "" { // as from a variable that is not set
				return errors.New("--into is empty; name the suite's folder, or . for this one")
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
	_ = cmd.MarkFlagRequired("into")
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

func tellPlainly(w io.Writer, lines []string) {
	for _, line := range lines {
		_, _ = fmt.Fprintln(w, prose.Plain(line))
	}
}

// A sheetCopy is what `report --sheet` is asked for.
type sheetCopy struct {
	sheet.Options
	from, to string
}

func (c *sheetCopy) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&c.from, "sheet", "", "write a copy of the case sheet `FILE` with the verdicts on its rows")
	cmd.Flags().StringVar(&c.to, "sheet-out", "", "the `FILE` for that copy (default: NAME-results in the run's folder)")
	sheetFlags(cmd, &c.Options)
	cmd.MarkFlagsMutuallyExclusive("sheet", "format")
	cmd.MarkFlagsMutuallyExclusive("sheet", "json")
}

func (c *sheetCopy) write(w io.Writer, run event.Run, dir string) error {
	if c.from == "" {
		return fmt.Errorf("--sheet-out %s needs --sheet, the sheet to copy", c.to)
	}
	ext := filepath.Ext(c.from)
	if c.to == "" {
		c.to = filepath.Join(dir, strings.TrimSuffix(filepath.Base(c.from), ext)+"-results"+ext)
	} else if !strings.EqualFold(filepath.Ext(c.to), ext) {
		return fmt.Errorf("the copy keeps the sheet's format, so --sheet-out must end in %q", ext)
	}
	s, err := sheet.Read(c.from, c.Options)
	if err != nil {
		return err
	}
	match, err := s.WriteResults(c.to, run)
	if err != nil {
		return err
	}
	lines := append(sheet.Some(s.Notes), fmt.Sprintf("Rows with a verdict from run %s: %d. Not in the run: %d.", run.ID, len(s.Cases)-match.NotRun, match.NotRun))
	if len(match.Rowless) > 0 {
		lines = append(lines, "In the run, with no row in the sheet: "+strings.Join(sheet.Some(match.Rowless), ", "))
	}
	if run.End == nil {
		lines = append(lines, "The run has not ended, so these are its verdicts so far.")
	}
	tellPlainly(w, append(lines, "Wrote "+c.to))
	return nil
}
