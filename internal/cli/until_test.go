package cli

import (
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/spf13/cobra"
)

func TestTimesAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"7:00": "7h", "07:00": "7h", "19:30": "19h30m", "7am": "7h", "7 PM": "19h", "7:15 p.m.": "19h15m", "7.30": "7h30m",
		"07:00:30": "7h30s", "12am": "0s", "12pm": "12h", "24:00": "0s",
	} {
		d, _ := time.ParseDuration(want)
		if got, err := parseTimeOfDay(text); err != nil || got != timeOfDay(d) {
			t.Errorf("%q gave %v, %v; want %s", text, time.Duration(got), err, want)
		}
	}
	for _, text := range []string{"", "7", "25:00", "7:60", "13pm", "10h", "-7:00", "7:00 UTC"} {
		if _, err := parseTimeOfDay(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

// The model watches the clock minute by minute.
func TestUntilIsWhenTheClockNextShowsOrSkipsTheTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Havana, Santiago and São Paulo change at midnight, Lord Howe by half an hour, and Apia once skipped a day.
	for _, name := range []string{"Europe/Berlin", "America/New_York", "America/Havana", "America/Santiago", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia", "Asia/Kathmandu"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		reading := func(at time.Time) int64 {
			_, offset := at.Zone()
			return at.Unix() + int64(offset)
		}
		for range 600 {
			near := time.Date(2010+random.IntN(31), 1, random.IntN(366), 0, 0, 0, 0, zone)
			if _, change := near.ZoneBounds(); !change.IsZero() {
				near = change
			}
			now := near.Add(2*time.Hour - time.Duration(random.Int64N(int64(27*time.Hour))))
			target := shown(near.UTC().Add(time.Duration(reading(near)-near.Unix())*time.Second + time.Duration(random.IntN(21)-10)*15*time.Minute).Truncate(time.Minute))
			daysPast := func(at time.Time) int64 { return (reading(at) - int64(time.Duration(target).Seconds())) / 86400 }
			want := now.Truncate(time.Minute).Add(time.Minute)
			for shown(want) != target && daysPast(want) <= daysPast(want.Add(-time.Second)) {
				want = want.Add(time.Minute)
			}
			if got := target.after(now); !got.Equal(want) {
				t.Fatalf("%s: %v after %v is %v, want %v", name, time.Duration(target), now, got, want)
			}
		}
	}
}

// A test cannot set the host's clock. Go compares two times by the monotonic
// clock exactly when both carry a reading of it, which Round(0) strips.
func TestOnlyUntilFollowsTheWallClock(t *testing.T) {
	for flag, monotonic := range map[string]bool{"--for=10h": true, "--until=7am": false} {
		var (
			f   planFlags
			cmd cobra.Command
		)
		f.register(&cmd, 1)
		if err := cmd.ParseFlags([]string{flag}); err != nil {
			t.Fatal(err)
		}
		plan, err := f.plan(&cmd, time.Now())
		if err != nil {
			t.Fatal(err)
		}
		stored := plan
		stored.Until = plan.Until.Round(0)
		for _, end := range []time.Time{plan.Until, f.replan(stored, time.Now()).Until} {
			if (end.String() != end.Round(0).String()) != monotonic || !end.Round(0).Equal(stored.Until) {
				t.Errorf("%s ends at %v", flag, end)
			}
		}
	}
}
