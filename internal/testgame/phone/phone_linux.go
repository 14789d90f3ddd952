package phone

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"midwatch/internal/bridge"
	"midwatch/internal/device"
	"midwatch/internal/device/android/adb"
	"midwatch/internal/device/process"
)

// Options describe a phone.
type Options struct {
	Game    process.Spec  // one that package engine runs
	Device  device.Device // plays in its place, if set
	LogFile string        // where on the phone the game logs, in place of logcat
	API     int           // by default 35
	Beside  *Phone        // whose adb server it shares
}

// A Phone is an adbd with a stand-in for Android behind it.
type Phone struct {
	adb.Phone
	*System
	tb    testing.TB
	port  string
	mu    sync.Mutex
	adbd  *exec.Cmd
	first *Phone // of those on its server
}

// Start starts a phone and connects it to an adb server. Both end with the test.
func Start(tb testing.TB, opts Options) *Phone {
	tb.Helper()
	if opts.Device == nil {
		dev, err := bridge.Open(opts.Game, "")
		check(tb, err)
		opts.Device = dev
	}
	opts.API = cmp.Or(opts.API, 35)
	p := &Phone{tb: tb, port: freePort(), System: startSystem(tb, makeRoot(tb), opts)}
	p.Serial, p.first = "127.0.0.1:"+p.port, cmp.Or(opts.Beside, p)
	if p.Server = p.first.Server; p.first == p {
		p.Server.Address = "127.0.0.1:" + freePort()
		p.ADB("start-server")
	}
	p.Boot()
	tb.Cleanup(p.Kill)
	p.ADB("connect", p.Serial)
	p.ADB("-s", p.Serial, "wait-for-device")
	return p
}

// freePort picks at random, below the ports that the system hands out: runs in
// other namespaces share this host's locks, which go by the serial.
func freePort() string {
	for {
		port := strconv.Itoa(10000 + rand.IntN(22000))
		if l, err := new(net.ListenConfig).Listen(context.Background(), "tcp", ":"+port); err == nil {
			l.Close()
			return port
		}
	}
}

// Env leads adb, and midwatch, to this phone's server and to nothing else.
func (p *Phone) Env() []string {
	_, port, _ := net.SplitHostPort(p.Server.Address)
	home := p.first.Root
	return []string{
		"ANDROID_ADB_SERVER_PORT=" + port, "ADB_MDNS=0", "ADB_EMU=0", "ANDROID_USER_HOME=" + home, "HOME=" + home,
		"ANDROID_ADB_LOG_PATH=" + home + "/adb.log", "ADB_SERVER_SOCKET=tcp:" + port, "ANDROID_SERIAL=", "ADB_VENDOR_KEYS=",
	}
}

// ADB runs the adb command on this phone's server.
func (p *Phone) ADB(args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "adb", args...)
	cmd.Env = append(os.Environ(), p.Env()...)
	said, err := cmd.CombinedOutput()
	if err != nil {
		p.tb.Errorf("adb %v: %v\n%s", args, err, said)
	}
	return string(said)
}

// Boot starts adbd, in place of any that runs.
func (p *Phone) Boot() {
	p.Kill()
	p.mu.Lock()
	defer p.mu.Unlock()
	cmd := exec.CommandContext(p.alive, "/system/bin/confine", "/system/bin/adbd")
	cmd.Env = []string{"PATH=/system/bin", "ADBD_PORT=" + p.port, "TMPDIR=/data/local/tmp", "EXTERNAL_STORAGE=/sdcard"}
	cmd.Dir, cmd.SysProcAttr = "/", &syscall.SysProcAttr{Chroot: p.Root}
	if err := cmd.Start(); err != nil {
		if p.alive.Err() == nil {
			p.tb.Error(err)
		}
		return
	}
	p.adbd = cmd
	for range 500 {
		if socket, err := new(net.Dialer).DialContext(p.alive, "tcp", p.Serial); err == nil {
			socket.Close()
			return
		}
		<-time.After(10 * time.Millisecond)
	}
}

// Signal sends adbd a signal, such as SIGSTOP to freeze it.
func (p *Phone) Signal(signal syscall.Signal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.adbd != nil {
		_ = p.adbd.Process.Signal(signal) // it may have been killed
	}
}

// Kill kills adbd.
func (p *Phone) Kill() {
	p.Signal(syscall.SIGKILL)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.adbd != nil {
		_ = p.adbd.Wait() // it reports the kill
		p.adbd = nil
	}
}
