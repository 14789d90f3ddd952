package android

import (
	"context"
	"testing"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
)

type headers map[string]event.Header

func (h headers) Line(l event.Line)       { h[l.Text] = l.Header }
func (headers) Gap(string, string)        {}
func (headers) Unreadable(string, string) {}

// arrived is a logcat with no phone to wait for.
type arrived struct{ *logcat }

func (arrived) CatchUp(context.Context) error { return nil }

func TestALineKeepsItsHeader(t *testing.T) {
	l, got := newLogcat(nil), headers{}
	for _, line := range []string{"1.5 12 34 W Unity   : low", "1.5 12 34 E Unity   : out", "1.6 12 34 D UE: on"} {
		e, _ := parseEntry(line)
		l.pass(e)
	}
	feed := gamelog.Follow(gamelog.Rules{}, func(s string) string { return s }, got, arrived{l})
	if err := feed.Sync(t.Context()); err != nil {
		t.Error(err)
	}
	feed.Close()
	if diff := cmp.Diff(headers{
		"low": {Level: event.WarningLevel, Tag: "Unity", Thread: "12", Stamp: "1.5"},
		"out": {Level: event.ErrorLevel, Tag: "Unity", Thread: "12", Stamp: "1.5"},
		"on":  {Level: event.InfoLevel, Tag: "UE", Thread: "12", Stamp: "1.6"},
	}, got); diff != "" {
		t.Error(diff)
	}
}
