package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"midwatch/internal/prose"
	"midwatch/internal/suite"
)

// explainUsage makes a command say what is wrong with its arguments, and how it is called.
func explainUsage(cmd *cobra.Command) {
	if !cmd.Runnable() { // or cobra would answer a misspelt subcommand with help, and success
		cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	check := cmd.Args
	if check == nil {
		return
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		err := check(cmd, args)
		switch {
		case err == nil:
			err = exclusiveFlags(cmd)
		case cmd.HasSubCommands() && len(args) > 0 && check(cmd, args[:1]) != nil:
			return unknownCommand(cmd, args[0])
		case len(cmd.ValidArgs) > 0:
			err = errors.New("choose " + strings.Join(cmd.ValidArgs, " or "))
		case len(args) == 1 && check(cmd, nil) == nil:
			err = errors.New("it takes flags only; leave out the argument")
		case check(cmd, nil) != nil && len(args) < len(requiredArguments(cmd)):
			err = errors.New("give " + strings.Join(requiredArguments(cmd)[len(args):], " and "))
		default: // One may be a secret that lacks its --set, so none is repeated.
			err = fmt.Errorf("too many arguments (%d): quote a path that has spaces, and repeat a flag for each of its values", len(args))
		}
		if err != nil {
			example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
			return fmt.Errorf("%w\nUsage:   %s\nExample: %s", err, cmd.UseLine(), example)
		}
		return nil
	}
}

// requiredArguments are the words of a command's usage line, up to the first option.
func requiredArguments(cmd *cobra.Command) []string {
	words := strings.Fields(cmd.Use)[1:]
	if i := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word[:1], "[-") }); i >= 0 {
		return words[:i]
	}
	return words
}

// exclusiveFlags rewords cobra's account of flags that cannot go together, which ends "[a b] were all set".
func exclusiveFlags(cmd *cobra.Command) error {
	err := cmd.ValidateFlagGroups()
	if err == nil {
		return nil
	}
	if rest, found := strings.CutSuffix(err.Error(), "] were all set"); found {
		names := strings.Fields(rest[strings.LastIndex(rest, "[")+1:])
		return fmt.Errorf("--%s cannot go together; leave one out", strings.Join(names, " and --"))
	}
	return err
}

func unknownCommand(parent *cobra.Command, name string) error {
	var known []string
	for _, cmd := range parent.Commands() {
		if cmd.IsAvailableCommand() {
			known = append(known, cmd.Name())
		}
	}
	if name == "version" && !parent.HasParent() {
		return errors.New("unknown command \"version\"; use `midwatch --version`")
	}
	if near := suite.Near(name, slices.Values(known)); near != "" {
		return fmt.Errorf("unknown command %q; did you mean `%s %s`?", name, parent.CommandPath(), near)
	}
	return fmt.Errorf("unknown command %q; `%s` takes %s (see `%[2]s --help`)", name, parent.CommandPath(), strings.Join(known, ", "))
}

func explainFlag(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", rewordFlag(cmd, err), cmd.CommandPath())
}

// rewordFlag puts pflag's error in a user's words.
func rewordFlag(cmd *cobra.Command, err error) error {
	if e, ok := errors.AsType[*pflag.NotExistError](err); ok {
		name := e.GetSpecifiedName()
		if letters := e.GetSpecifiedShortnames(); letters != "" { // a long flag with one dash
			name, _, _ = strings.Cut(letters, "=")
			err = fmt.Errorf("unknown flag: -%s", name)
		}
		if near := suite.Near(name, flagNames(cmd)); near != "" && len(name) > 2 {
			err = fmt.Errorf("%w (did you mean --%s?)", err, near)
		}
	}
	if e, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		word, _ := pflag.UnquoteUsage(e.GetFlag())
		err = fmt.Errorf("--%s needs a value, as in --%[1]s %s", e.GetFlag().Name, word)
	}
	if e, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		why := e.Unwrap().Error()
		switch e.GetFlag().Value.Type() {
		case "int", "intSlice":
			why = "give a whole number"
		case "uint64":
			why = "give a whole number, 0 or more"
		case "uint16":
			why = "give a whole number from 0 to 65535"
		case "duration":
			why = "give a length of time in h, m or s, such as 90s or 1h30m"
		case "bool":
			why = "give the flag with no value"
		}
		err = fmt.Errorf("--%s cannot be %q: %s", e.GetFlag().Name, prose.Clip(e.GetValue(), 100), why)
	}
	return err
}

// explainPath adds a remedy to an error that ends in the system's bare word on a file.
func explainPath(err error) error {
	e, ok := errors.AsType[*fs.PathError](err)
	if !ok || !strings.HasSuffix(err.Error(), e.Error()) {
		return err
	}
	switch {
	case errors.Is(e, fs.ErrNotExist):
		return fmt.Errorf("%w; check the path, and that its folder exists", err)
	case errors.Is(e, fs.ErrPermission):
		return fmt.Errorf("%w; change its permissions, or name another path", err)
	case errors.Is(e, syscall.EISDIR):
		return fmt.Errorf("%w; name a file in it", err)
	}
	return err
}

func flagNames(cmd *cobra.Command) iter.Seq[string] {
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	return slices.Values(names)
}

// addHelp adds cobra's help command, with an example and an error for an unknown topic.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // it was just added
	help.Example = "  midwatch help run\n  midwatch help lab serve"
	help.PreRunE = func(_ *cobra.Command, args []string) error {
		if cmd, rest, err := root.Find(args); err == nil && len(rest) > 0 && cmd.HasSubCommands() {
			return unknownCommand(cmd, rest[0])
		}
		return nil
	}
}
