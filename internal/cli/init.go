package cli

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"midwatch/internal/gamelog"
	"midwatch/internal/prose"
	"midwatch/internal/report"
	"midwatch/internal/starter"
	"midwatch/internal/suite"
)

type initFlags struct {
	starter.Request
	command, headless string
	json              bool
}

func initCommand() *cobra.Command {
	var f initFlags
	cmd := &cobra.Command{
		Use:   "init [DIR] [-- COMMAND...]",
		Short: "Try a game, and start a suite for it",
		Long: "Launch a game two or three times, pressing nothing, and write a small suite that runs it.\n" +
			"With no game named, it lists the attached phones and asks. It never replaces a suite.",
		Example: "  midwatch init my-suite -- ./game -windowed\n  midwatch init my-suite --package com.example.game\n  midwatch init my-suite",
		RunE:    f.start,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.command, "command", "", "the `LINE` that starts the game on this host; the same as the words after --")
	flags.StringVar(&f.Package, "package", "", "the `NAME` of the game on a phone (default: the app in front on --device)")
	flags.StringVar(&f.Device, "device", "", "the phone with this `SERIAL` or HOST:PORT (default: the only one attached)")
	flags.StringVar(&f.headless, "headless", "", "the private display's size as `WxH`, or off for your own display (default: 1920x1080 where Xvfb is installed)")
	flags.BoolVar(&f.OwnHome, "own-home", false, "let the game use your home folder, with your settings and saves, not a fresh one")
	flags.BoolVar(&f.json, "json", false, "print one JSON document, and nothing else, on standard output")
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; the game's command goes after --, as in `midwatch init my-suite -- ./game -windowed`", rewordFlag(cmd, err))
	})
	return cmd
}

// read completes the request from the arguments.
func (f *initFlags) read(cmd *cobra.Command, args []string) (err error) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, f.Command = args[:dash:dash], args[dash:]
	}
	f.Dir, f.Headless = suitePath(args), starter.PrivateDisplay()
	switch onHost := len(f.Command) > 0 || f.command != ""; {
	case len(args) > 1 || f.Dir == "":
		return errors.New("name one folder, and put the game's command after --, as in `midwatch init my-suite -- ./game -windowed`")
	case len(f.Command) > 0 && f.command != "":
		return errors.New("give the command after -- or with --command, not both")
	case onHost && f.Package+f.Device != "":
		return errors.New("a command starts a game on this host, and --package and --device name one on a phone; give one or the other")
	case f.Package != "" && !suite.IsPackage(f.Package):
		return fmt.Errorf("--package %q is no package's name; write it as `adb shell pm list packages` shows it, such as com.example.game", f.Package)
	case len(f.Command) > 0 && f.Command[0] == "":
		return errors.New("the command is empty: name the program that starts the game")
	case f.command != "":
		f.Command, err = starter.Words(f.command)
	}
	if size, ok := suite.ParseSize(f.headless); ok {
		f.Headless = size
	} else if f.headless == "off" {
		f.Headless = image.Point{}
	} else if f.headless != "" {
		return fmt.Errorf("--headless %q is neither off nor a size such as 1920x1080", f.headless)
	}
	return cmp.Or(err, starter.Vacant(f.Dir))
}

func (f *initFlags) start(cmd *cobra.Command, args []string) error {
	if err := f.read(cmd, args); err != nil {
		return err
	}
	f.Tell = func(progress string) { tellPlainly(cmd.ErrOrStderr(), []string{progress}) }
	if len(f.Command) == 0 && f.Package == "" {
		if err := f.chooseGame(cmd); err != nil {
			return err
		}
	}
	res, err := starter.Start(cmd.Context(), f.Request)
	if err != nil {
		if cmd.Context().Err() != nil {
			err = errors.New("interrupted")
		} else if res.FreshHome && errors.Is(err, starter.ErrGame) {
			err = fmt.Errorf("%w\nThe game had an empty home folder; if it needs yours, add --own-home. --headless sets its display", err)
		}
		return failure{fmt.Errorf("no suite was written: %w", err)}
	}
	doc := newInitJSON(f.Request, res)
	if f.json {
		return report.WriteJSON(cmd.OutOrStdout(), doc)
	}
	doc.print(cmd.OutOrStdout())
	return nil
}

type initJSON struct {
	Suite   string         `json:"suite"`
	Command []string       `json:"command,omitempty"`
	Package string         `json:"package,omitempty"`
	Format  gamelog.Format `json:"format"`
	Screen  string         `json:"screen"`
	Logs    []string       `json:"logs"`
	Anchor  string         `json:"anchor"`
	Detail  string         `json:"detail"`
	Next    string         `json:"next"`
}

func newInitJSON(req starter.Request, res starter.Result) initJSON {
	doc := initJSON{
		Suite: res.File, Command: res.Command, Package: res.Package, Format: res.Format(), Screen: starter.Size(res.Screen),
		Logs: append([]string{suite.Output}, res.Files...), Anchor: res.Anchor,
		Detail: fmt.Sprintf("Its first case expects a line that both launches logged:\n  %.200s", strings.TrimSpace(res.Line)),
	}
	if res.Package != "" {
		doc.Logs[0] = suite.Logcat
	}
	if res.Anchor == "" {
		doc.Detail = "The game logged nothing as it started"
		if res.Lines > 0 {
			doc.Detail = "The game logged no line of its own that both launches share, warnings aside"
		}
		doc.Detail += ", so the first case only keeps a picture.\nA PASS needs a log line. Start the game with its verbose or debug option, or add its log file under `logs`.\nIf it holds its lines back: " + res.Format().Unbuffer()
	}
	dir := filepath.Clean(req.Dir)
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	doc.Next = "midwatch studio " + prose.ShellWord(dir)
	if req.Device != "" {
		doc.Next += " --device " + prose.ShellWord(req.Device)
	}
	return doc
}

func (doc initJSON) print(w io.Writer) {
	tellPlainly(w, []string{
		"Wrote " + doc.Suite, "  screen  " + doc.Screen, "  format  " + string(doc.Format), "  logs    " + strings.Join(doc.Logs, ", "),
		doc.Detail, "", "Next, record a case:", "  " + doc.Next,
	})
}
