// Package suite is the format of a suite: its types, its loader and its checks.
// A loaded suite is whole: names are resolved, patterns compiled, images read
// and defaults filled in.
package suite

import (
	"fmt"
	"image"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/gamelog"
	"midwatch/internal/vision"
)

// A Suite is a folder of cases and all that they need.
type Suite struct {
	Name      string
	Dir       string      // absolute
	File      string      // the name of the suite file in it
	Hash      string      // of the suite's files and images, as written
	Screen    image.Point // the size at which images and points were taken; zero means the device's own
	Platforms []Platform  // the first is the default
	Log       gamelog.Rules
	Screens   []*Screen // in the order written
	Popups    []*Popup
	Cases     []*Case
	Keep      bool // reset: keep
	Limits    Limits
	Gates     Gates
	Secrets   Secrets
	Notify    Notify
	Devices   []Device
	Device    Device   // the one that it was loaded for
	Unset     []string // the variables that [Options.Elsewhere] left as written

	sources  map[string][]string // the lines of each file, for problems to quote
	fileUses []fileUse
	texts    []*Target
	written  written
	values   []entry // the scalars in steps, each with its key, for [Suite.Review]
}

// A Position is a place in one of the suite's files.
type Position struct {
	File         string // relative to the suite's folder, with forward slashes
	Line, Column int    // from 1
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// A Platform says how to run the game. Exactly one back end is set.
type Platform struct {
	Name    string
	Desktop *Desktop
	Bridge  *Program
	Android *Android
	// Companion is a bridge beside Desktop or Android, or nil.
	Companion *Companion
	// Logs holds [Output] and absolute paths, which may be globs. A path that
	// starts with "~/" is kept so: it lies in the game's home folder.
	Logs  []string
	Files map[string]string // what `expect: {file}` names, written like Logs
	Hooks map[Hook][]string // a command for each that is set
	// Actions holds the command of each name that `run` may use.
	Actions map[string][]string
}

// A Hook is a moment at which a platform's own command runs.
type Hook string

// The hooks.
const (
	BeforeCycle Hook = "before_cycle"
	AfterCycle  Hook = "after_cycle"
	Repair      Hook = "repair" // when a lost device does not come back by itself
)

// Program returns the game if it runs on this host, and else the zero value.
func (p Platform) Program() Program {
	switch {
	case p.Desktop != nil:
		return p.Desktop.Program
	case p.Bridge != nil:
		return *p.Bridge
	}
	return Program{}
}

// Output names the game's own output among a platform's logs. On a phone it is
// written `logcat`.
const Output = "output"

// A Program is a game that runs on this host, in the suite's folder.
type Program struct {
	Command []string
	Dir     string   // absolute; where the command runs, or empty for the suite's folder
	Env     []string // NAME=value
	Home    string   // absolute; a folder copied afresh for each cycle as the game's home, or empty
}

// Desktop runs a program in a window.
type Desktop struct {
	Program
	Headless image.Point // the size of a private display; zero uses the user's, if there is one
}

// A Target is something on the screen. A bare [x, y] in a step is a target
// with only a point. One with no widget, image, text or point is not mapped yet.
type Target struct {
	Name     string
	Widget   device.WidgetPath
	Images   []*Image // any of which will do
	Text     string
	Language string   // of Text; empty means English
	Position Position // of Text
	Point    *image.Point

	Screen image.Point     // at which all of it was taken; zero means the suite's
	Region image.Rectangle // where to look; empty means everywhere
	Index  int             // which of equal matches, from 1, or from -1 for the last; zero if there must be only one
	Near   *Target         // in place of Index, by which it stands
	Apart  image.Point     // from Near's centre to its own; zero if the picture must tell which is Near's
	Offset image.Point     // from its centre to where input goes
}

// An Image is a picture of a target.
type Image struct {
	Path     string // as the suite names it
	Template *vision.Template
}

// Pictured reports whether the target can be looked for in a picture.
func (t *Target) Pictured() bool { return len(t.Images) > 0 || t.Text != "" }

// Visible reports whether the target can be looked for, on some platform.
func (t *Target) Visible() bool { return t.Pictured() || t.Widget != "" }

// VisibleWith reports whether it can on a platform that does or does not locate widgets.
func (t *Target) VisibleWith(widgets bool) bool {
	return (t.Pictured() || widgets && t.Widget != "") && (t.Near == nil || t.Near.VisibleWith(widgets))
}

// A Screen is a known place in the game.
type Screen struct {
	Position Position
	Name     string
	See      *Target // shows that the game is here
	From     *Screen // nil where a launch lands
	Steps    []Step  // lead here from From, or from a launch
	Leave    []Step  // lead back to From; may be empty
}

// A Popup is closed whenever it shows. Its steps hold no forbid or restart,
// and no expect with exit or since.
type Popup struct {
	ID       string // may be empty
	Position Position
	See      *Target
	Steps    []Step
}

// A Case is one checkpoint. With no steps, and neither skipped nor out of
// scope, it is not automated yet.
type Case struct {
	Position
	Scope
	ID    string
	Title string
	Tags  []string
	At    *Screen // nil: it follows on from the case before
	Known *Known
	Skip  string // why it is skipped
	NA    string // why it is out of scope
	Steps []Step
	// Finally cleans up after Steps, however they ended.
	Finally []Step
}

// Limits bound every wait.
type Limits struct {
	Find    time.Duration // for a target
	Within  time.Duration // for an anchor
	React   time.Duration // for the game to show that an input arrived
	Stall   time.Duration // for the screen to change, while the game is waited on
	Launch  time.Duration // also for a hook
	Case    time.Duration
	Cycle   time.Duration
	Offline time.Duration // for a lost device to be repaired, or a flat or hot one to recover
}
