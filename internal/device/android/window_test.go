package android

import (
	"flag"
	"image"
	"os"
	"path/filepath"
	"testing"
)

const pkg = "org.sky.forge"

func TestWhatIsInFront(t *testing.T) {
	const ours = "  mCurrentFocus=Window{77 u0 org.sky.forge/org.sky.Main$Game}\n"
	for name, c := range map[string]struct{ dump, cover string }{
		"the game":             {ours, ""},
		"nulls first":          {"mFocusedApp=null\n mCurrentFocus=null\n" + ours + " mCurrentFocus=null\n", ""},
		"a stray brace":        {"mCurrentFocus=Window{77 u0 org.sky.forge/.Main}}\r\n", ""},
		"a work profile":       {"mCurrentFocus=Window{77 u10 org.sky.forge/.Main}", ""},
		"its own popup":        {"mCurrentFocus=Window{7 u0 PopupWindow:9f}\nmFocusedApp=ActivityRecord{1 u0 org.sky.forge/.Main t3}", ""},
		"only an activity":     {"  topResumedActivity=ActivityRecord{1 u0 org.sky.forge/.Main t3}", ""},
		"an older one":         {"  mResumedActivity: ActivityRecord{1 u0 a.home/.Home t3}", "a.home/.Home"},
		"a longer name":        {"mCurrentFocus=Window{77 u0 org.sky.forge2/.Main}", "org.sky.forge2/.Main"},
		"the shade":            {"mCurrentFocus=Window{7 u0 NotificationShade}\nmFocusedApp=ActivityRecord{1 u0 org.sky.forge/.Main t3}", "NotificationShade"},
		"a dialog":             {ours + "mCurrentFocus=Window{7 u0 Application Not Responding: a.home}", "Application Not Responding: a.home"},
		"a screen that is off": {"mCurrentFocus=null", "a dark or locked screen"},
	} {
		if v, told := parseView(c.dump); !told || v.cover(pkg) != c.cover {
			t.Errorf("%s: told %v, covered by %q", name, told, v.cover(pkg))
		}
	}
	if _, told := parseView("Can't find service: window"); told {
		t.Error("an error told of the focus")
	}
}

func TestSizeAndRotation(t *testing.T) {
	v, _ := parseView("Display: mDisplayId=62\n init=9x9 cur=720x1280\n mRotation=0\nDisplay: mDisplayId=0\n init=1080x2400 cur=2400x1080 app=1x1\n mCurrentRotation=ROTATION_270\n")
	if v.size != image.Pt(2400, 1080) || v.rotation != 3 {
		t.Errorf("got %+v", v)
	}
	if got := parseSize("Physical size: 1280x720\r\nOverride size: 1540x720\r\n"); got != image.Pt(1540, 720) {
		t.Errorf("got %v", got)
	}
}

func TestWhereATouchGoes(t *testing.T) {
	for name, c := range map[string]struct{ frame, natural, told, at, want image.Point }{
		"a landscape tablet":       {frame: image.Pt(1280, 720), natural: image.Pt(1280, 720), at: image.Pt(100, 100), want: image.Pt(100, 100)},
		"a turned phone":           {frame: image.Pt(2400, 1080), natural: image.Pt(1080, 2400), at: image.Pt(2399, 5), want: image.Pt(2399, 5)},
		"an override, as captured": {frame: image.Pt(1540, 720), told: image.Pt(1540, 720), at: image.Pt(1500, 9), want: image.Pt(1500, 9)},
		"half the panel's size":    {frame: image.Pt(2400, 1080), natural: image.Pt(540, 1200), at: image.Pt(2000, 500), want: image.Pt(1000, 250)},
		"with bars":                {frame: image.Pt(1280, 720), told: image.Pt(2560, 720), at: image.Pt(0, 180), want: image.Pt(1, 1)},
	} {
		if got := (&screen{size: c.frame, natural: c.natural}).touch(c.at, view{size: c.told}); got != c.want {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

var phoneOutputs = flag.String("outputs", "", "a folder of real phones' output")

// realOutput returns a real phone's output, which the repository does not hold.
func realOutput(t *testing.T, name string) string {
	if *phoneOutputs == "" {
		t.Skip("needs -outputs DIR")
	}
	data, err := os.ReadFile(filepath.Join(*phoneOutputs, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRealWindows(t *testing.T) {
	for name, pkg := range map[string]string{
		"focus-activity-resumed-old.txt": "com.cyanogenmod.trebuchet", "focus-window-nulls-first.txt": "com.example.android", "focus-window-two-displays.txt": "com.example.game",
	} {
		if v, _ := parseView(realOutput(t, name)); v.cover(pkg) != "" || v.cover("com.android.systemui") == "" {
			t.Errorf("%s: %+v", name, v)
		}
	}
	if plain, override := parseSize(realOutput(t, "wm-size.txt")), parseSize(realOutput(t, "wm-size-override.txt")); plain != image.Pt(1080, 1920) || override != image.Pt(480, 1024) {
		t.Errorf("got %v and %v", plain, override)
	}
}
