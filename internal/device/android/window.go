package android

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/lazy"
	"midwatch/internal/pause"
)

// A view is what the window manager says of the screen.
type view struct {
	focus    []string    // the title of each display's focused window
	apps     []string    // and the focused activities, as PACKAGE/CLASS
	size     image.Point // in which input is given, as the screen is turned now; zero if not told
	rotation int         // in quarter turns
}

var (
	focusedWindow = lazy.Regexp(`mCurrentFocus=(?:null|Window\{\w+ (?:u\d+ )?(.*?)\}+\s*(?m:$))`)
	focusedApp    = lazy.Regexp(`mFocusedApp=.*?\bu\d+ ([\w.]+/[\w.$]+)`)
	resumedApp    = lazy.Regexp(`(?:Resumed|mFocused)Activity[:=].*?\bu\d+ ([\w.]+/[\w.$]+)`)
	currentSize   = lazy.Regexp(`\bcur=(\d{1,5})x(\d{1,5})\b`)
	rotation      = lazy.Regexp(`\bm(?:Current)?Rotation=(?:ROTATION_)?(\d+)`)
	sizeLine      = lazy.Regexp(`(?:Physical|Override) size: (\d{1,5})x(\d{1,5})\b`)
	// errorDialog is the system's word that an app has crashed or hangs.
	errorDialog = lazy.Regexp(`^Application (?:Not Responding|Error): ([\w.]+)`)
)

// parseView reads a dump of the window or activity manager, and reports whether
// it tells of the focus at all.
func parseView(dump string) (v view, told bool) {
	first := 0 // where the default display's part begins
	if at := strings.Index(dump, "mDisplayId=0"); at >= 0 && strings.Contains(dump[at:], "cur=") {
		first = at
	}
	for line := range strings.Lines(dump) {
		if !strings.Contains(line, "Focus") && !strings.Contains(line, "Resumed") {
			continue // the dump is long, and this runs ahead of every input
		}
		if m := focusedWindow().FindStringSubmatch(line); m != nil {
			if told = true; m[1] != "" {
				v.focus = append(v.focus, m[1])
			}
		} else if app := group(focusedApp(), line); app != "" {
			v.apps = append(v.apps, app)
		} else if app := group(resumedApp(), line); app != "" {
			v.focus, told = append(v.focus, app), true
		}
	}
	v.size = pointOf(currentSize().FindStringSubmatch(from(dump[first:], " cur=")))
	if v.rotation, _ = strconv.Atoi(group(rotation(), from(dump[first:], " mRotation=", " mCurrentRotation="))); v.rotation >= 90 {
		v.rotation /= 90
	}
	return v, told
}

// from returns the rest of the line at which the first of the keys is found.
func from(dump string, keys ...string) string {
	for _, key := range keys {
		if at := strings.Index(dump, key); at >= 0 {
			line, _, _ := strings.Cut(dump[at:], "\n")
			return line
		}
	}
	return ""
}

func pointOf(match []string) (p image.Point) {
	if match != nil {
		p.X, _ = strconv.Atoi(match[1])
		p.Y, _ = strconv.Atoi(match[2])
	}
	return p
}

// parseSize reads `wm size`: the override if there is one, and never turned.
func parseSize(said string) (size image.Point) {
	for _, m := range sizeLine().FindAllStringSubmatch(said, -1) {
		size = pointOf(m)
	}
	return size
}

// cover names what is in front of the package's game, or returns "".
func (v view) cover(pkg string) string {
	if i := slices.IndexFunc(v.focus, errorDialog().MatchString); i >= 0 {
		return v.focus[i]
	}
	ours := func(title string) bool { return title == pkg || strings.HasPrefix(title, pkg+"/") }
	for _, title := range v.focus {
		if ours(title) || strings.HasPrefix(title, "PopupWindow:") && slices.ContainsFunc(v.apps, ours) {
			return ""
		}
	}
	return append(v.focus, "a dark or locked screen")[0]
}

// view asks each dump that tells of the focus on one version of Android or another.
func (d *Device) view(ctx context.Context) (view, error) {
	dumps := [][]string{{"dumpsys", "window", "displays"}, {"dumpsys", "window", "windows"}, {"dumpsys", "activity", "activities"}}
	var all string
	for _, command := range dumps {
		dump, err := d.link.try(ctx, command...)
		if err != nil {
			return view{}, err
		}
		all += dump + "\n" // up to Android 9, the first has the size and the second the focus
		if v, told := parseView(all); told {
			return v, nil
		}
	}
	return view{}, errors.New("the phone does not say which window is in front; check that `adb shell dumpsys window` answers")
}

// inFront returns the view, or [device.ErrCovered] unless the game has the focus.
func (d *Device) inFront(ctx context.Context) (view, error) {
	v, err := d.view(ctx)
	if cover := v.cover(d.config.Package); err == nil && cover != "" {
		err = fmt.Errorf("%w by %q; close that, and keep the phone unlocked, with no PIN", device.ErrCovered, cover)
	}
	return v, err
}

// InFront implements [device.Coverable]. What covers a game may be word of its end.
func (d *Device) InFront(ctx context.Context) error {
	v, err := d.front(ctx)
	if d.seen, d.seenAt = v, (time.Time{}); err == nil {
		d.seenAt = time.Now()
	}
	return err
}

// front is inFront for a game that has been in front before.
func (d *Device) front(ctx context.Context) (view, error) {
	if !d.playing() {
		return view{}, device.ErrNoGame
	}
	v, err := d.inFront(ctx)
	if !errors.Is(err, device.ErrCovered) {
		return v, err
	}
	switch cover := v.cover(d.config.Package); {
	case group(errorDialog(), cover) == d.config.Package && strings.Contains(cover, "Error"):
		d.log.locked(func() { d.game.seal(news{kind: died, more: "the phone says that it has crashed"}) })
	case group(errorDialog(), cover) == d.config.Package:
		d.log.locked(func() { d.game.seal(news{kind: notResponding}) })
	case !d.alive(ctx) || d.hasLeft(ctx):
		d.log.locked(d.game.doubt)
	default:
		return v, err
	}
	return v, device.ErrNoGame
}

// Wake implements [device.Waker]. It closes system dialogs without pressing them.
func (d *Device) Wake(ctx context.Context) error {
	if err := d.unlock(ctx); err != nil {
		return err
	}
	if err := d.uncover(ctx, d.front); err != nil {
		return err
	}
	return d.survey(ctx)
}

func (d *Device) unlock(ctx context.Context) error {
	const wakeUp = "224" // unlike the power key, it does not toggle
	if _, err := d.link.try(ctx, "input", "keyevent", wakeUp); err != nil {
		return err
	}
	_, err := d.link.try(ctx, "wm", "dismiss-keyguard")
	return err
}

// uncover brings the game to the front, by the gentlest means that works.
func (d *Device) uncover(ctx context.Context, look func(context.Context) (view, error)) error {
	pkg := d.config.Package
	for attempt := 0; ; attempt++ {
		v, err := look(ctx)
		if !errors.Is(err, device.ErrCovered) || attempt == 3 {
			return err
		}
		command := []string{"am", "start", "-n", d.component}
		if failed := group(errorDialog(), v.cover(pkg)); attempt == 0 {
			command = []string{"am", "broadcast", "-a", "android.intent.action.CLOSE_SYSTEM_DIALOGS"}
		} else if attempt == 1 && failed != "" && failed != pkg {
			command = []string{"am", "force-stop", failed} // as the dialog's own button would
		}
		if _, err := d.link.try(ctx, command...); err != nil {
			return err
		}
		_ = pause.For(ctx, transition) // the next look tells
	}
}
