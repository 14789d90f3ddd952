package runner

import (
	"context"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/event"
	"midwatch/internal/evidence"
	"midwatch/internal/record"
	"midwatch/internal/report"
	"midwatch/internal/rig"
	"midwatch/internal/suite"
	"midwatch/internal/verdict"
)

// A gauged device's vitals follow from how long its game has and has not run.
type gauged struct {
	*device.Queue
	vitals           func(played, idle float64) event.Vitals // in minutes
	opened, launched time.Time
	played           time.Duration
	exit             chan event.Exit
}

func (*gauged) Name() string                             { return suite.Output }
func (d *gauged) Output() device.Log                     { return d }
func (*gauged) Send(context.Context, device.Input) error { return nil }
func (*gauged) Ping(context.Context) error               { return nil }
func (d *gauged) Close(ctx context.Context) error        { return d.Stop(ctx) }

func (d *gauged) Read(_ context.Context, deliver func(device.Chunk)) error {
	d.Drain(deliver)
	return nil
}

func (d *gauged) Launch(context.Context, device.Launch) (<-chan event.Exit, error) {
	d.exit, d.launched = make(chan event.Exit, 1), time.Now()
	d.Add(device.Chunk{Fresh: true, Data: []byte("ready\n")})
	return d.exit, nil
}

func (d *gauged) Stop(context.Context) error {
	if d.exit != nil {
		d.exit <- event.Exit{}
		d.exit, d.played = nil, d.played+time.Since(d.launched)
	}
	return nil
}

func (*gauged) Capture(_ context.Context, frame *image.RGBA) error {
	device.Resize(frame, image.Pt(16, 16))
	return nil
}

func (d *gauged) Vitals(context.Context) event.Vitals {
	played := d.played
	if d.exit != nil {
		played += time.Since(d.launched)
	}
	v := d.vitals(played.Round(time.Minute).Minutes(), (time.Since(d.opened) - played).Truncate(time.Minute).Minutes())
	if d.exit != nil {
		v.Memory = new(int64(300e6))
	}
	return v
}

func level(start, perPlayed, perIdle float64) func(played, idle float64) event.Vitals {
	return func(played, idle float64) event.Vitals {
		percent := start + perPlayed*played + perIdle*idle
		return event.Vitals{Percent: &percent, MAh: new(40 * percent), Plugged: new(true), Charging: new(event.Charges)}
	}
}

func heat(perIdle float64) func(played, idle float64) event.Vitals {
	return func(played, idle float64) event.Vitals {
		return event.Vitals{Percent: new(70.0), Celsius: new(40 + 3*played + perIdle*idle), Thermal: new(event.Thermal(1))}
	}
}

type gaugedNight struct {
	settings         string
	vitals           func(played, idle float64) event.Vitals
	until, interrupt time.Duration

	outcome event.Outcome
	cycles  int // of the four planned, a minute each
	says    string
}

func TestVitalsOverAWholeRun(t *testing.T) {
	unread := func(_, _ float64) event.Vitals { return event.Vitals{Missed: []string{"battery: it is faked"}} }
	for name, n := range map[string]gaugedNight{
		"steady":              {vitals: level(50, 0, 0), outcome: event.Passed, cycles: 4, says: "300 MB at most"},
		"a drain that lasts":  {vitals: level(50, -2, 0), outcome: event.Passed, cycles: 4, says: "(-320 mAh)"},
		"flat for good":       {vitals: level(30, -5, 0), outcome: event.Failed, cycles: 2, says: "1 time, for 10m0s"},
		"flat, then charged":  {vitals: level(35, -5, 1), outcome: event.Failed, cycles: 4, says: "1 time, for 3m0s"},
		"a kept game rests":   {settings: "reset: keep", vitals: level(35, -5, 1), outcome: event.Failed, cycles: 4, says: "for 3m0s"},
		"flat from the start": {vitals: level(9, 0, 0), outcome: event.Failed, says: "charge it before the run"},
		"no gate":             {settings: "gates: {battery: false}", vitals: level(30, -5, 0), outcome: event.Passed, cycles: 4, says: "30% to 10%"},
		"cut short":           {vitals: level(36, -6, 0), interrupt: 61 * time.Second, outcome: event.Inconclusive, cycles: 2, says: "net drain"},
		"bound for the floor": {vitals: level(48, -12, 0), interrupt: 61 * time.Second, outcome: event.Failed, cycles: 2, says: "would reach its floor"},
		"hot, then cool":      {vitals: heat(-2), outcome: event.Passed, cycles: 4, says: "too hot, at 46.0 °C"},
		"hot for good":        {vitals: heat(0), outcome: event.Inconclusive, cycles: 2, says: "limits.offline"},
		"hot until the end":   {vitals: heat(0), until: 5 * time.Minute, outcome: event.Passed, cycles: 2, says: "in 2 cycles and 5m0s"},
		"interrupted at rest": {vitals: heat(0), interrupt: 4 * time.Minute, outcome: event.Inconclusive, cycles: 2, says: "in 2 cycles and 4m0s"},
		"unread":              {vitals: unread, outcome: event.Passed, cycles: 4, says: "in 10 of 10 readings, battery: it is faked; the battery gate"},
		"unread, but asked":   {settings: "gates: {battery: {floor: 20}}", vitals: unread, outcome: event.Inconclusive, cycles: 4, says: `"held": null`},
	} {
		t.Run(name, func(t *testing.T) { synctest.Test(t, n.play) })
	}
}

func (n gaugedNight) play(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, ctx := t.TempDir(), t.Context()
	must(os.WriteFile(filepath.Join(dir, "suite.yaml"), []byte(`
platforms: {phone: {android: {package: a.b}}}
cases: [{id: a, steps: [{expect: {log: ready, since: launch}}, {wait: 1m}]}]
`+n.settings), 0o600))
	s, err := suite.Load(dir, suite.Options{})
	must(err)
	store, err := record.Open(ctx, t.TempDir())
	must(err)
	defer store.Close()
	plan := event.Plan{Cycles: 4}
	if n.until > 0 {
		plan.Until = time.Now().Add(n.until)
	}
	journal, err := store.NewRun(ctx, time.Now(), record.Orders{Plan: plan})
	must(err)
	defer journal.Close()
	c := Config{ID: journal.ID, Platform: "phone", Plan: plan, Suite: s, Cases: s.Cases, Sink: journal, Now: time.Now, Evidence: evidence.Open(journal.Dir, 1<<30)}
	c.Rig, err = rig.On(ctx, &gauged{Queue: device.NewQueue(), vitals: n.vitals, opened: time.Now()}, s, s.Platforms[0])
	must(err)
	night, interrupt := context.WithCancel(ctx)
	defer interrupt()
	if n.interrupt > 0 {
		time.AfterFunc(n.interrupt, interrupt)
	}
	must(Run(night, c))
	must(c.Rig.Close(ctx))
	must(c.Evidence.Close())

	run, err := store.Load(ctx, journal.ID)
	must(err)
	var out strings.Builder
	report.Summary(&out, run, "dir")
	t.Log(out.String())
	must(report.WriteResult(&out, run, "dir"))
	if got := verdict.Conclude(run).Outcome; got != n.outcome || len(run.Cycles) != n.cycles || !strings.Contains(out.String(), n.says) {
		t.Errorf("got %s in %d cycles, want %s in %d and %q", got, len(run.Cycles), n.outcome, n.cycles, n.says)
	}
	for _, s := range run.Samples {
		if running := s.Memory != nil; s.Moment == event.CycleEnd && !running && n.interrupt == 0 || s.Moment == event.Resting && running {
			t.Errorf("at %s, the game running is %v", s.Moment, running)
		}
	}
}
