package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"midwatch/internal/doctor"
	"midwatch/internal/prose"
	"midwatch/internal/report"
	"midwatch/internal/suite"
)

func checkCommand() *cobra.Command {
	var flags suiteFlags
	var log string
	cmd := &cobra.Command{
		Use:   "check [SUITE]",
		Short: "Report all of a suite's mistakes at once, without a game",
		Long: "Report all of a suite's mistakes at once, without a game. It also warns of anchors that\n" +
			"neighbouring cases share, and of platform words in cases. Exits 0 if the suite loads, else 2.",
		Example: "  midwatch check my-suite --set ACCOUNT=qa1\n  midwatch check my-suite --log Player.log",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.load(args)
			if err != nil {
				return flags.refuse(cmd, err)
			}
			if problems := doctor.Unreadable(cmd.Context(), s); problems != nil {
				return flags.refuse(cmd, problems)
			}
			var matches *doctor.Matches
			if cmd.Flags().Changed("log") {
				if matches, err = matchLog(cmd.Context(), s, log); err != nil {
					return fmt.Errorf("cannot read the log: %w", err)
				}
			}
			return showSound(cmd.OutOrStdout(), s, matches, flags.json)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&log, "log", "", "show what each anchor and pattern would match in `FILE`, a log of the game")
	return cmd
}

type checkJSON struct {
	OK            bool          `json:"ok"`
	Errors        []problemJSON `json:"errors"`
	Warnings      []problemJSON `json:"warnings"`
	PlatformWords int           `json:"platform_words"`
	Cases         []caseJSON    `json:"cases"`

	Log *doctor.Matches `json:"log,omitempty"`
}

type problemJSON struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
}

type caseJSON struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

func problemsJSON(problems suite.Problems) []problemJSON {
	out := []problemJSON{}
	for _, p := range problems {
		out = append(out, problemJSON{p.File, p.Line, p.Column, p.Message, p.Remedy})
	}
	return out
}

// refusalJSON is the document of a command that could not do its work.
func refusalJSON(problems []problemJSON) checkJSON {
	return checkJSON{Errors: problems, Warnings: []problemJSON{}, Cases: []caseJSON{}}
}

// refuse shows the mistakes of a suite that does not load. Any other error, or none, it returns as it is.
func (f *suiteFlags) refuse(cmd *cobra.Command, err error) error {
	problems, ok := errors.AsType[suite.Problems](err)
	if !ok {
		return err
	}
	_, err = fmt.Fprintf(cmd.ErrOrStderr(), "%v\n\nThe suite has %s.\n", problems, prose.Count(len(problems), "mistake", "mistakes"))
	if f.json {
		err = report.WriteJSON(cmd.OutOrStdout(), refusalJSON(problemsJSON(problems)))
	}
	return errors.Join(statusUsage, err)
}

func showSound(w io.Writer, s *suite.Suite, matches *doctor.Matches, asJSON bool) error {
	review := s.Review()
	if asJSON {
		doc := checkJSON{OK: true, Errors: []problemJSON{}, Warnings: problemsJSON(review.Warnings), PlatformWords: review.PlatformWords, Log: matches}
		for _, c := range s.Cases {
			doc.Cases = append(doc.Cases, caseJSON{c.ID, c.Title})
		}
		return report.WriteJSON(w, doc)
	}
	var warnings string
	if len(review.Warnings) > 0 {
		warnings = review.Warnings.Error() + "\n\n"
	}
	if matches != nil {
		warnings += matchesText(matches) + "\n"
	}
	_, err := fmt.Fprintf(w, "%s%s is sound: %s, %s, %s in cases.\n", warnings, prose.Plain(s.Name), prose.Count(len(s.Cases), "case", "cases"),
		prose.Count(len(review.Warnings), "warning", "warnings"), prose.Count(review.PlatformWords, "platform word", "platform words"))
	return err
}
