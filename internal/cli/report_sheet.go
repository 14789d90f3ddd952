package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/event"
	"midwatch/internal/sheet"
)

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
