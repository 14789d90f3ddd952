// Package cli is the command line, with one file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"midwatch/internal/fleet"
	"midwatch/internal/prose"
	"midwatch/internal/suite"
)

// A status ends the program without a message: the command has said all.
type status int

// The exit statuses other than 0.
const (
	statusFailed       status = 1
	statusUsage        status = 2 // bad arguments or suite; nothing ran
	statusInconclusive status = 3
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// A failure ends the program with its message and [statusFailed]. Any other error gives [statusUsage].
type failure struct{ error }

// Main runs the program and returns its exit status.
func Main(args []string, stdout, stderr io.Writer) int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	// They stay caught to the end, so that a second Ctrl-C cannot leave the game behind.
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	// A closed pipe must fail the write, not end the run with its game left behind.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	document, asJSON := &jsonOutput{w: stdout}, asksForJSON(args)
	if asJSON {
		stdout = document
	}
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		stderr = io.Discard // PowerShell would show cobra's notes in the middle of the line
	}
	root := rootCommand(stdout, stderr)
	root.SetArgs(args)

	err := root.ExecuteContext(takeLabToken(ctx))
	if err == nil {
		return 0
	}
	s, known := errors.AsType[status](err)
	if !known {
		s = statusUsage
		if _, failed := errors.AsType[failure](err); failed {
			s = statusFailed
		}
		err = explainPath(err)
		complain(stderr, err)
	}
	if asJSON {
		document.fail(err)
	}
	return int(s)
}

// rootCommand makes the tree of commands.
func rootCommand(stdout, stderr io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:           "midwatch",
		Short:         "Run a game's regression suite all night: drive by the screen, judge by the log",
		Example:       "  midwatch demo\n  midwatch check my-suite\n  midwatch run my-suite --cycles 20",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(approveCommand(), calibrateCommand(), checkCommand(), demoCommand(), diagnoseCommand(), doctorCommand(), findCommand(), forecastCommand(), historyCommand(), importCommand(), initCommand(), labCommand(), reportCommand(), runCommand(), schemaCommand(), studioCommand(), warningsCommand(), widgetsCommand())
	root.SetFlagErrorFunc(explainFlag)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addHelp(root)
	addCompletion(root)
	walk(root, explainUsage)
	walk(root, complete)
	return root
}

func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		walk(sub, visit)
	}
}

func complain(w io.Writer, err error) { _, _ = fmt.Fprintln(w, "midwatch:", prose.Plain(err.Error())) }

func tellPlainly(w io.Writer, lines []string) {
	for _, line := range lines {
		_, _ = fmt.Fprintln(w, prose.Plain(line))
	}
}

// warner returns a function that prints an error, if there is one, with the suite's secrets masked.
func warner(cmd *cobra.Command, s *suite.Suite) func(error) {
	return func(err error) {
		if err != nil {
			complain(cmd.ErrOrStderr(), s.Secrets.MaskError(err))
		}
	}
}

// release is set by the linker in a packaged build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// errand gives a context that an interrupt does not end.
func errand(ctx context.Context) (context.Context, context.CancelFunc) { return fleet.Errand(ctx) }
