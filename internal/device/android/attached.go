package android

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"midwatch/internal/device/android/adb"
	"midwatch/internal/lazy"
	"midwatch/internal/pause"
)

// Attached is a phone that the adb server knows.
type Attached struct {
	Serial  string
	Front   string // the package of the app in front; empty if that is the system's own
	Unready error  // why the phone cannot be used, with the remedy
}

var systemApp = lazy.Regexp(`(?i)launcher|^com\.(?:android\.(?:systemui|settings)|miui\.home)$`)

// listed returns the adb server's phones, once it has had time to find them.
func listed(ctx context.Context, server adb.Server) ([]adb.Entry, error) {
	if err := server.Start(ctx); err != nil {
		return nil, err
	}
	entries, err := server.Phones(ctx)
	for waits := 0; err == nil && len(entries) == 0 && waits < 10 && pause.For(ctx, arrival/10) == nil; waits++ {
		entries, err = server.Phones(ctx)
	}
	return entries, err
}

// Serials names each attached phone once, by its cable if it has two links. One
// that is not ready is among them, so that a run tells why it did not begin there.
func Serials(ctx context.Context) (serials []string, err error) {
	server := adb.UsersServer()
	entries, err := listed(ctx, server)
	if err != nil {
		return nil, err
	} else if len(entries) == 0 {
		_, err = pick(nil, "")
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, rollCall)
	defer cancel()
	identities := make([]string, len(entries))
	var asking sync.WaitGroup
	for i, e := range entries {
		asking.Go(func() { identities[i] = Identity(ctx, adb.Phone{Server: server, Serial: e.Serial}) })
	}
	asking.Wait()
	return distinct(entries, identities), nil
}

// serialLike matches an address, or a row of letters and digits as long as the shortest serials.
var serialLike = lazy.Regexp(`:|[[:alnum:]]{6}`)

// WorthAsking reports whether to call [Serials], which starts the adb server, to
// learn if any of these names is a phone's: a server runs already, or one looks like it.
func WorthAsking(ctx context.Context, names []string) bool {
	if slices.ContainsFunc(names, serialLike().MatchString) {
		return true
	}
	_, err := adb.UsersServer().Phones(ctx)
	return err == nil
}

// rollCall is how long a phone that hangs may keep the others from beginning.
const rollCall = 5 * time.Second

func distinct(entries []adb.Entry, identities []string) (serials []string) {
	kept := map[string]int{}
	for i, e := range entries {
		if at, twice := kept[identities[i]]; !twice || identities[i] == "" {
			kept[identities[i]], serials = len(serials), append(serials, e.Serial)
		} else if !(adb.Phone{Serial: e.Serial}).OverTCP() && !strings.Contains(e.Serial, "._tcp") {
			serials[at] = e.Serial
		}
	}
	slices.Sort(serials)
	return serials
}

// Attachments lists the phones, and changes nothing on them. It starts the adb server if none runs.
func Attachments(ctx context.Context) ([]Attached, error) {
	server := adb.UsersServer()
	entries, err := listed(ctx, server)
	var all []Attached
	for _, e := range entries {
		a := Attached{Serial: e.Serial, Unready: unready(e)}
		if a.Unready == nil {
			a.Front, a.Unready = Front(ctx, adb.Phone{Server: server, Serial: e.Serial})
		}
		all = append(all, a)
	}
	return all, err
}

// Front returns the package of the app in front, or "" if that is the system's own.
func Front(ctx context.Context, phone adb.Phone) (string, error) {
	d := &Device{link: &link{phone: phone}}
	d.link.open()
	defer d.link.close()
	v, err := d.view(ctx)
	for _, title := range append(v.focus, v.apps...) {
		if pkg, _, ok := strings.Cut(title, "/"); ok && !systemApp().MatchString(pkg) {
			return pkg, err
		}
	}
	return "", err
}

// Libraries returns the file names of a package's native libraries, as far as the phone tells them.
func Libraries(ctx context.Context, phone adb.Phone, pkg string) []string {
	l := &link{phone: phone}
	l.open()
	defer l.close()
	var names []string
	apks, _ := l.try(ctx, "pm", "path", pkg) // a launch says what is wrong with the package
	for line := range strings.Lines(apks) {
		if apk, ok := strings.CutPrefix(strings.TrimSpace(line), "package:"); ok {
			// A phone without unzip may still have them unpacked beside the APK.
			said, _ := l.script(ctx, "apk="+adb.Command(apk)+`; unzip -l "$apk" 2>/dev/null | grep ' lib/'; ls "${apk%/*}"/lib/* 2>/dev/null; true`)
			names = append(names, library().FindAllString(said, -1)...)
		}
	}
	return names
}

var library = lazy.Regexp(`\blib[\w.+-]+\.so\b`)
