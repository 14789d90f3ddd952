package cli

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"midwatch/internal/demo"
	"midwatch/internal/gamelog"
	"midwatch/internal/prose"
	"midwatch/internal/record"
	"midwatch/internal/report"
	"midwatch/internal/suite"
)

// addCompletion adds cobra's completion command, with an example for each shell.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"}) // it was just added
	examples := map[string]string{
		"bash":       "  source <(midwatch completion bash)",
		"fish":       "  midwatch completion fish | source",
		"powershell": "  midwatch completion powershell | Out-String | Invoke-Expression",
		"zsh":        "  source <(midwatch completion zsh)",
	}
	cmd.Short, cmd.Example = "Print the script that gives a shell completion", examples["bash"]
	for _, shell := range cmd.Commands() {
		shell.Example = examples[shell.Name()]
	}
}

// complete tells the shell what a command's arguments and flags may be. It
// opens no record and no device, and offers nothing in place of an error.
func complete(cmd *cobra.Command) {
	if cmd.ValidArgsFunction == nil && cmd.ValidArgs == nil {
		cmd.ValidArgsFunction = completeArgument
	}
	register := func(f *pflag.Flag) {
		if f.NoOptDefVal == "" { // it takes a value
			_ = cmd.RegisterFlagCompletionFunc(f.Name, flagCompletion(cmd, f)) // fails only for a flag that has one
		}
	}
	cmd.Flags().VisitAll(register)
	cmd.PersistentFlags().VisitAll(register)
}

// completeArgument goes by the argument's name in the usage line.
func completeArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	words := strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(cmd.Use))[1:]
	word := ""
	if len(args) < len(words) {
		word = words[len(args)]
	} else if len(words) > 0 && strings.HasSuffix(words[len(words)-1], "...") {
		word = "FILE..."
	}
	how := cobra.NoFileCompletions
	switch word {
	case "SUITE", "DIR":
		how = folders
	case "CASE":
		how = fromSuite(caseIDs)
	case "RUN":
		if cmd.Name() == "report" { // else it is the hub's
			how = runsOrFolders()
		}
	case "IMAGE", "SCREENSHOT":
		how = files("png", "jpg", "jpeg")
	case "SHEET":
		how = sheets
	case "FILE...", "--", "COMMAND...":
		how = files()
	}
	return how(cmd, args, typed)
}

// flagCompletion goes by a flag's name or else by the name that its help gives the value.
func flagCompletion(cmd *cobra.Command, f *pflag.Flag) cobra.CompletionFunc {
	switch f.Name {
	case "case":
		return fromSuite(caseIDs)
	case "tag":
		return fromSuite(tags)
	case "platform":
		return fromSuite(func(s *suite.Suite) []string {
			return namesOf(s.Platforms, func(p suite.Platform) string { return p.Name })
		})
	case "at":
		return fromSuite(func(s *suite.Suite) []string {
			return namesOf(s.Screens, func(screen *suite.Screen) string { return screen.Name })
		})
	case "device":
		return fromSuite(func(s *suite.Suite) []string {
			keys := namesOf(s.Devices, func(d suite.Device) string { return d.Key })
			if cmd.Flags().Lookup("split") != nil {
				keys = append(keys, everyDevice)
			}
			return keys
		})
	case "format":
		if cmd.Name() == "report" {
			return oneOf(namesOf(report.Formats(), func(f report.Format) string { return f.Name })...)
		}
		return oneOf(namesOf(gamelog.Formats(), func(f gamelog.Format) string { return string(f) })...)
	case "suite":
		return oneOf(string(demo.Basic), string(demo.Online))
	case "run", "attach":
		return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			return offer(runIDs(cmd, args), typed)
		}
	case "failed-in":
		return runsOrFolders("last")
	case "sheet":
		return sheets
	case "history":
		return files("csv")
	case "html":
		return files("html")
	}
	switch word, _ := pflag.UnquoteUsage(f); word {
	case "DIR", "FOLDER", "SUITE":
		return folders
	case "FILE", "LINE":
		return files()
	}
	return cobra.NoFileCompletions
}

func folders(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}

func sheets(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	return files("xlsx", "csv", "tsv")(cmd, args, typed)
}

// files offers those with one of the extensions or, with none, all.
func files(extensions ...string) cobra.CompletionFunc {
	if len(extensions) == 0 {
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	}
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

func oneOf(words ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return offer(words, typed)
	}
}

// offer keeps the words that begin with what was typed. A tab parts a word from its description.
func offer(words []string, typed string) (fitting []string, _ cobra.ShellCompDirective) {
	for _, line := range words {
		word, _, _ := strings.Cut(line, "\t")
		// Bash expands what it is offered, so a word that a shell would act on is left out.
		if strings.HasPrefix(word, typed) && word == prose.OneLine(word) && !strings.ContainsAny(word, "$`") {
			fitting = append(fitting, line)
		}
	}
	return fitting, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// fromSuite offers names from the suite that the command line has named so far.
func fromSuite(names func(*suite.Suite) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if cmd.Flags().Lookup("export") != nil { // the demo's suite is not on the disk
			return offer(nil, typed)
		}
		return offer(names(suite.Skim(suitePath(args))), typed)
	}
}

func caseIDs(s *suite.Suite) []string {
	return namesOf(s.Cases, func(c *suite.Case) string { return cobra.CompletionWithDesc(c.ID, prose.OneLine(c.Title)) })
}

func tags(s *suite.Suite) (all []string) {
	for _, c := range s.Cases {
		all = append(all, c.Tags...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func namesOf[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		names = append(names, name(item))
	}
	return names
}

// runsOrFolders offers some words and the runs' ids or, if none fits, folders.
func runsOrFolders(words ...string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if fitting, directive := offer(slices.Concat(words, runIDs(cmd, args)), typed); len(fitting) > 0 {
			return fitting, directive
		}
		return folders(cmd, args, typed)
	}
}

// runIDs lists the runs in the data folder, latest first.
func runIDs(cmd *cobra.Command, args []string) (ids []string) {
	data, _ := cmd.Flags().GetString("data")
	ofDemo, _ := cmd.Flags().GetBool("demo")
	where, err := locateOrDemo(data, ofDemo || cmd.Name() == "demo", args)
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(record.RunsDir(where.data))
	for _, e := range slices.Backward(entries) {
		if e.IsDir() {
			ids = append(ids, e.Name())
		}
	}
	return ids
}
