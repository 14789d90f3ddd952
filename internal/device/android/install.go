package android

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"midwatch/internal/device/android/adb"
	"midwatch/internal/lazy"
)

const stagedAPK = "/data/local/tmp/midwatch.apk"

// Install implements [device.Installer]. It keeps the game's data, and grants
// the permissions that it would otherwise ask for.
func (d *Device) Install(ctx context.Context, path string) error {
	apk, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%w: mend the path under `install`", err)
	}
	defer apk.Close()
	if held := packageOf(path); held != "" && held != d.config.Package {
		return fmt.Errorf("%s holds the package %q, and the suite tests %s: mend `install` or `package`", path, held, d.config.Package)
	}
	defer func() { _, _ = d.link.try(context.WithoutCancel(ctx), "rm", "-f", stagedAPK) }() // the next install replaces one that stays
	if err := d.link.call(ctx, func(ctx context.Context, p adb.Phone) error { return p.Push(ctx, apk, stagedAPK) }); err != nil {
		return fmt.Errorf("copying %s to the phone: %w", path, err)
	}
	said, err := d.link.run(ctx, "pm", "install", "-r", "-g", "-t", "-d", stagedAPK)
	switch {
	case strings.Contains(said, "Success"):
		d.component = ""
		return nil
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("installing %s did not end: the phone may be asking for leave on its screen; turn on \"Install via USB\"", path)
	case said == "" && err != nil:
		return err
	}
	return fmt.Errorf("the phone would not install %s: %.300q; %s", path, strings.TrimSpace(said), installRemedy(said))
}

func installRemedy(said string) string {
	switch {
	case strings.Contains(said, "UPDATE_INCOMPATIBLE"), strings.Contains(said, "VERSION_DOWNGRADE"):
		return "uninstall the build that is there, which deletes its data"
	case strings.Contains(said, "INSUFFICIENT_STORAGE"):
		return "make room on the phone"
	case strings.Contains(said, "USER_RESTRICTED"), strings.Contains(said, "INSTALL_GRANT_RUNTIME_PERMISSIONS"):
		return `turn on "Install via USB" and "USB debugging (Security settings)" in the developer options`
	}
	return "check that it is one whole APK, built for this phone"
}

var (
	versionName = lazy.Regexp(`(?m)^\s*versionName=(.*?)\s*$`)
	versionCode = lazy.Regexp(`\bversionCode=(\d+)`)
	activity    = lazy.Regexp(`(?m)^\s*([\w.]+/[\w.$]+)\s*$`)
)

// Build implements [device.Installer]: the version's name, or else its code.
func (d *Device) Build(ctx context.Context) (string, error) {
	if err := d.resolve(ctx); err != nil {
		return "", err
	}
	dump, err := d.link.try(ctx, "dumpsys", "package", d.config.Package)
	if name := group(versionName(), dump); name != "" && name != "null" {
		return name, err
	}
	return group(versionCode(), dump), err
}

// resolve works out what a launch starts.
func (d *Device) resolve(ctx context.Context) error {
	pkg := d.config.Package
	if d.component != "" {
		return nil
	}
	said, err := d.link.try(ctx, "cmd", "package", "resolve-activity", "--brief", "-c", "android.intent.category.LAUNCHER", pkg)
	component := group(activity(), said)
	if err == nil && !strings.HasPrefix(component, pkg+"/") {
		component = ""
		if said, err = d.link.try(ctx, "pm", "path", pkg); err == nil && said == "" {
			err = fmt.Errorf("the package %s is not installed on phone %s: install it, or name its APK under `install`", pkg, d.Name())
		}
	}
	if d.config.Activity != "" {
		component = pkg + "/" + d.config.Activity
	}
	if err == nil && component == "" {
		err = fmt.Errorf("the package %s has no single launcher activity: name the one to start under `activity`", pkg)
	}
	if err == nil {
		d.component = component
	}
	return err
}

// group returns what the pattern's first group caught, or "".
func group(re *regexp.Regexp, text string) string {
	if m := re.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}
