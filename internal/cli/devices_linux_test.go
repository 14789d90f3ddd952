package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/testgame/phone"
)

// accounts is a suite whose hook notes the device and its account, as a variable and in the environment.
func accounts(first, second string) stage {
	s := till(sells, "")
	s.platform = `hooks: {before_cycle: [sh, -c, 'echo "$MIDWATCH_DEVICE ${ACCOUNT} $ACCOUNT" >>accounts']}`
	s.cases += fmt.Sprintf("targets: {buy: 'images/${ICON}.png'}\ndevices:\n  %q: {set: {ACCOUNT: qa1, ICON: quit}}\n  %q: {name: Second, set: {ACCOUNT: qa2, ICON: buy}}\n", first, second)
	return s
}

// killedOnceBegun starts a long run, and kills it after meanwhile.
func killedOnceBegun(t *testing.T, dir string, env []string, meanwhile func(), args ...string) {
	t.Helper()
	c := startWith(t, dir, env, append([]string{"run"}, args...)...)
	for began := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if text, _ := os.ReadFile(filepath.Join(dir, "accounts")); len(text) > 0 {
			break
		} else if time.Since(began) > 30*time.Second {
			t.Fatal("no cycle began")
		}
	}
	meanwhile()
	_ = c.cmd.Process.Kill() // the resumed run tells if it was too late
	c.wait()
}

func TestInstancesOnOneHost(t *testing.T) {
	t.Parallel()
	s := accounts("test", "two")
	s.platform = strings.Replace(s.platform, ">>accounts", `>>accounts; while [ -e "hold-$ACCOUNT" ]; do sleep 0.1; done`, 1)
	s.limits = "launch: 1m"
	dir := s.write(t)
	writeFile(t, dir, "hold-qa2", "")
	var hash string
	killedOnceBegun(t, dir, nil, func() {
		wantText(t, midwatch(t, dir, "run", "--device", "two").wantStatus(2).stderr.String(), "the instance two", "is in use")
		r := midwatch(t, dir, "run", "--json", "--case", "play").wantStatus(0).result()
		if hash = r.SuiteHash; r.Cycles[0].Device != "bridge" {
			t.Errorf("the default instance is called %q", r.Cycles[0].Device)
		}
	}, "--device", "two", "--cycles", "2")
	if err := os.Remove(filepath.Join(dir, "hold-qa2")); err != nil {
		t.Fatal(err)
	}
	r := midwatch(t, dir, "run", "--resume", "--json").result()
	if !strings.HasSuffix(reasons(r), "| anchor_matched anchor_matched") || r.Cycles[1].Device != "two" || r.DeviceName != "Second" || r.SuiteHash != hash {
		t.Errorf("%s, as %q, with the hash %s and not %s", reasons(r), r.DeviceName, r.SuiteHash, hash)
	}
	midwatch(t, dir, "calibrate", "--device", "two", "--passes", "1").wantStatus(0)
	if c := midwatch(t, dir, "run", "--json", "--case", "play", "--data", "other").result().Calibration; c.State != event.Converged {
		t.Errorf("on another instance, the calibration is %+v", c)
	}
	midwatch(t, dir, "widgets", "--device", "two").wantStatus(0)
	if got, want := readFile(t, dir, "accounts"), "two qa2 qa2\nbridge qa1 qa1\n"; !strings.HasPrefix(got, want+"two qa2 qa2\ntwo qa2 qa2\n") || strings.Count(got, "qa1") != 4 {
		t.Errorf("accounts:\n%s", got)
	}
	wantText(t, midwatch(t, dir, "doctor", "--device", "two").stdout.String(), "two")
	wantText(t, midwatch(t, dir, "run", "--device", "three").wantStatus(2).stderr.String(), `add "three" under`)
}

func TestAPhoneGetsItsOwnAccountOrNone(t *testing.T) {
	t.Parallel()
	if phone.Isolate(t) {
		return
	}
	dir := till(sells, "").write(t)
	p := puppetPhone(t, dir, phone.Options{})
	list := func(serial string) {
		s := accounts("R58M12ABCDE", serial)
		s.backEnd, s.limits = onPhone, shopLimits
		writeFile(t, dir, "suite.yaml", readFile(t, s.write(t), "suite.yaml"))
	}
	list("another")
	for _, command := range []string{"run", "calibrate", "doctor", "widgets"} {
		wantText(t, startWith(t, dir, p.Env(), command).wait().wantStatus(2).stderr.String(), "ACCOUNT", p.Serial)
	}

	list(p.Serial)
	killedOnceBegun(t, dir, p.Env(), func() {}, "--cycles", "2")
	puppetPhone(t, dir, phone.Options{Beside: p}) // so that the first is no longer the only one
	r := startWith(t, dir, p.Env(), "run", "--resume", "--json").wait().result()
	if got := readFile(t, dir, "accounts"); got != strings.Repeat(p.Serial+" qa2 qa2\n", 2) || r.DeviceName != "Second" || !strings.HasSuffix(reasons(r), "| anchor_matched anchor_matched") {
		t.Errorf("%s, as %q, with:\n%s", reasons(r), r.DeviceName, got)
	}
	wantText(t, startWith(t, dir, p.Env(), "run").wait().wantStatus(2).stderr.String(), "several phones")
}
