package starter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"midwatch/internal/device/android"
	"midwatch/internal/gamelog"
)

// A Request names a game, by a Command as typed in the current folder or by a Package.
type Request struct {
	Dir      string // the suite's
	Command  []string
	Headless image.Point
	OwnHome  bool // the game keeps the user's home folder
	Package  string
	Device   string
	Tell     func(progress string)
}

// A Result is a suite that was written.
type Result struct {
	Game
	File  string
	Lines int    // that the last launch logged
	Line  string // that the anchor matched
}

// PrivateDisplay is the size of the display that a game gets by default: zero if this host can make none.
func PrivateDisplay() image.Point {
	if _, err := exec.LookPath("Xvfb"); err != nil || runtime.GOOS != "linux" {
		return image.Point{}
	}
	return image.Pt(1920, 1080)
}

// Vacant refuses a folder in which no suite can be started.
func Vacant(dir string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() || slices.Contains([]string{".yaml", ".yml"}, filepath.Ext(dir)) {
		return fmt.Errorf("%s is not a folder; name the folder for the new suite, and put the game's command after --", dir)
	}
	for _, name := range []string{"suite.yaml", "suite.yml"} {
		if file := filepath.Join(dir, name); exists(file) {
			return fmt.Errorf("there is a suite already, %s; name another folder, or add cases to it with `midwatch studio`", file)
		}
	}
	return nil
}

// Start tries the game and writes its suite. After an error there is no suite.
func Start(ctx context.Context, req Request) (res Result, err error) {
	if err := Vacant(req.Dir); err != nil {
		return res, err
	}
	t := &trial{game: &res.Game, device: req.Device}
	if t.dir, err = filepath.Abs(req.Dir); err != nil {
		return res, err
	}
	res.Name, res.File = filepath.Base(t.dir), filepath.Join(t.dir, "suite.yaml")
	if req.Package != "" {
		err = t.onPhone(ctx, req)
	} else {
		err = t.onHost(req)
	}
	if err != nil {
		return res, err
	}
	if !exists(t.dir) { // the game may run in it
		if err := os.MkdirAll(t.dir, 0o777); err != nil {
			return res, err
		}
		defer os.Remove(t.dir) // only if it is still empty
	}
	if t.scratch, err = os.MkdirTemp("", "midwatch-init-"); err != nil {
		return res, err
	}
	defer os.RemoveAll(t.scratch)
	if err := t.learn(ctx, &res, req.Tell); err != nil {
		return res, err
	}
	return res, res.write()
}

func (t *trial) onPhone(ctx context.Context, req Request) (err error) {
	t.game.Package = req.Package
	t.game.Engine, err = EngineOnPhone(ctx, req.Device, req.Package)
	return err
}

// EngineOnPhone returns the engine that a package's libraries tell of, or "".
func EngineOnPhone(ctx context.Context, device, pkg string) (gamelog.Format, error) {
	ctx, cancel := context.WithTimeout(ctx, closeTime)
	defer cancel()
	phone, err := android.Choose(ctx, device)
	if err != nil {
		return "", err
	}
	return engineOfFiles(android.Libraries(ctx, phone, pkg)), nil
}

func (t *trial) onHost(req Request) error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	g := t.game
	g.Command, g.Headless, g.FreshHome = slices.Clone(req.Command), req.Headless, !req.OwnHome
	if home := filepath.Join(req.Dir, HomeFolder); g.FreshHome && exists(home) {
		return fmt.Errorf("%s exists, and would become the game's home folder; name another folder for the suite, or give --own-home", home)
	}
	if info, err := os.Stat(g.Command[0]); err == nil && !info.IsDir() && programPath(g.Command, here) == "" {
		if _, err := exec.LookPath(g.Command[0]); err != nil {
			g.Command[0] = "./" + g.Command[0]
		}
	}
	if t.workDir = t.dir; here != t.dir && leansOn(g.Command, here) {
		t.workDir, g.Dir = here, fromSuite(t.dir, here)
	}
	g.Engine = engineOfCommand(g.Command, t.workDir)
	if g.Engine == "unity" && !slices.ContainsFunc(g.Command, func(word string) bool { return strings.EqualFold(word, "-logFile") }) {
		g.Command = append(g.Command, "-logFile", "-") // else the player writes to a file that may lie outside any home folder
	}
	return nil
}

// learn launches the game until two launches have been followed through the same logs.
func (t *trial) learn(ctx context.Context, res *Result, tell func(string)) error {
	tell("Launching the game, to see its size and its log.")
	first, err := t.launch(ctx, nil)
	if err == nil && len(first.files) > 0 {
		tell("Launching it again, to follow " + strings.Join(first.files, " and ") + ".")
		first, err = t.launch(ctx, first.files)
		res.Files = first.files
	}
	if err != nil {
		return err
	}
	res.Engine, res.Screen, res.Tried = cmp.Or(engineOfLines(first.lines), res.Engine), first.size, true
	if len(first.lines) == 0 {
		return nil
	}
	tell("Launching it again, to see which lines stay the same.")
	second, err := t.launch(ctx, res.Files)
	if len(res.Files) > 0 {
		res.Files = second.files
	}
	res.Lines = len(second.lines)
	res.Anchor, res.Line = anchor(res.Engine, first.lines, second.lines)
	return err
}

// write never replaces a file, not even one that appeared during the trial.
func (res Result) write() error {
	file, err := os.OpenFile(res.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(res.Text())
	if err = errors.Join(err, file.Close()); err == nil && res.FreshHome {
		home := filepath.Join(filepath.Dir(res.File), HomeFolder)
		// Version control keeps no empty folder.
		err = errors.Join(os.MkdirAll(home, 0o777), os.WriteFile(filepath.Join(home, ".gitkeep"), nil, 0o666))
	}
	if err != nil {
		return errors.Join(err, os.Remove(res.File))
	}
	return nil
}
