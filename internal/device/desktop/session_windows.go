package desktop

import (
	"context"
	"fmt"
	"image"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"midwatch/internal/device"
	"midwatch/internal/device/win32"
)

// A barrier is why the desktop can show no game and take no input.
type barrier struct{ seen, remedy string }

// A session is what Windows tells of a logon. What it does not tell is false.
type session struct{ service, disconnected, locked, otherDesktop bool }

func (s session) barrier() barrier {
	switch {
	case s.service:
		return barrier{"midwatch runs in session 0, which has no desktop", "Start it as a logged-on user, not as a service or over SSH."}
	case s.disconnected:
		return barrier{"the Windows session is disconnected", "Connect again, and leave Remote Desktop with `tscon SESSION /dest:console`."}
	case s.locked:
		return barrier{"the Windows desktop is locked", "Unlock it, and turn the automatic lock off for the night."}
	case s.otherDesktop:
		return barrier{"the Windows desktop is locked, or behind a screen saver or an administrator prompt", "Clear that, and turn the screen saver off for the night."}
	}
	return barrier{}
}

func sessionID() (id uint32) {
	_ = windows.ProcessIdToSessionId(windows.GetCurrentProcessId(), &id) // a process may ask about itself
	return id
}

func sessionBarrier() barrier {
	id := sessionID()
	s := session{service: id == 0, otherDesktop: !strings.EqualFold(inputDesktop(), "Default")}
	const sessionInfoEx, lockedFlag = 25, 0
	var info *struct{ level, _, id, state, flags uint32 } // the start of WTSINFOEXW
	var size uint32
	if win32.Sessions.Call("WTSQuerySessionInformationW", 0, uintptr(id), sessionInfoEx, uintptr(unsafe.Pointer(&info)), uintptr(unsafe.Pointer(&size))) != 0 {
		s.disconnected, s.locked = info.state == windows.WTSDisconnected, info.flags == lockedFlag
		windows.WTSFreeMemory(uintptr(unsafe.Pointer(info)))
	}
	return s.barrier()
}

// inputDesktop names the desktop that has the keyboard. A secure one cannot be
// opened, and so has no name.
func inputDesktop() string {
	const readObjects, objectName = 1, 2
	desk := win32.User.Call("OpenInputDesktop", 0, 0, readObjects)
	if desk == 0 {
		return ""
	}
	defer win32.User.Call("CloseDesktop", desk)
	var name [64]uint16
	win32.User.Call("GetUserObjectInformationW", desk, objectName, uintptr(unsafe.Pointer(&name)), unsafe.Sizeof(name), 0)
	return windows.UTF16ToString(name[:])
}

// checkRights refuses a game with more rights than midwatch. Windows would drop
// the input without a word.
func (*Device) checkRights(v view) error {
	if !windows.GetCurrentProcessToken().IsElevated() && elevated(v.main.pids[0]) {
		return fmt.Errorf("%w: the game runs as administrator and midwatch does not: run both alike", device.ErrRefused)
	}
	return nil
}

func elevated(pid int) bool {
	program, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return false
	}
	var token windows.Token
	err = windows.OpenProcessToken(program, windows.TOKEN_QUERY, &token)
	_ = windows.CloseHandle(program)
	if err != nil {
		return false
	}
	defer token.Close()
	return token.IsElevated()
}

// Describe implements [device.Examiner].
func (*Device) Describe(context.Context) string {
	v, size := windows.RtlGetVersion(), virtualScreen().Size()
	return fmt.Sprintf("the user's own desktop, Windows build %d, %dx%d on %d monitor(s)", v.BuildNumber, size.X, size.Y, metric(monitorCount))
}

// Examine implements [device.Examiner].
func (d *Device) Examine(ctx context.Context) []device.Finding {
	lock := device.Finding{
		Name: device.LockScreen, Grade: device.Unchecked, Seen: "the desktop is unlocked, but a policy may lock it later",
		Remedy: "Turn the automatic lock and the screen saver off for the night.",
	}
	if bar, _ := await(ctx, d.conn, func() (barrier, error) { return sessionBarrier(), nil }); bar != (barrier{}) {
		lock.Grade, lock.Seen, lock.Remedy = device.Fault, bar.seen, bar.remedy
	}
	found := []device.Finding{lock}
	if metric(remoteSession) != 0 {
		found = append(found, device.Finding{
			Name: "remote desktop", Grade: device.Warning, Seen: "this is a Remote Desktop session, which stops drawing when its window is minimised or closed",
			Remedy: "Leave it with `tscon SESSION /dest:console`.",
		})
	}
	if d.config.Headless != (image.Point{}) {
		found = append(found, device.Finding{
			Name: "headless", Grade: device.Warning, Seen: "Windows has no private display, so the game uses the desktop",
			Remedy: "Leave the mouse and the keyboard alone during a run.",
		})
	}
	return found
}

// CaptureMethod implements [device.Examiner].
func (d *Device) CaptureMethod() string { return d.method }
