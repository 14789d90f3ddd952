package event

import (
	"image"
	"reflect"
	"testing"
	"time"
)

func TestEventsSurviveTheCodec(t *testing.T) {
	at := time.Date(2027, 1, 6, 1, 2, 3, 4, time.UTC)
	events := []Event{
		RunStarted{ID: "r", At: at, Known: map[string]KnownBug{"a": {"B-1", Crashed}}, Plan: Plan{3, at, SplitChains}, Gates: Gates{FailRate: new(0.0)}},
		CaseEnded{2, Result{Case: "ü<\n", Reason: AnchorLate, Proof: RPCProof, Trace: &Trace{Log: []string{"x"}}, Steps: []Step{{Verb: "tap"}}}},
		Sample{At: at, Vitals: Vitals{Percent: new(0.0), Plugged: new(false), Thermal: new(Severe)}},
		NewFrames(1, Histogram{time.Millisecond: 3}, time.Second),
		Snapshot{Size: image.Pt(3, 4), Flags: []Flag{Blank}},
		CycleStarted{1, at},
	}
	for _, zero := range kinds {
		if _, numbered := zero.(CycleStarted); !numbered {
			events = append(events, zero)
		}
	}
	for _, e := range events {
		data, err := Encode(e)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Decode(data); err != nil || !reflect.DeepEqual(got, e) {
			t.Errorf("%s came back as %+v (%v)", data, got, err)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for _, data := range []string{
		``, `null`, `{"kind":"later","event":{}}`, `{"kind":"crash"}`, `{"kind":"crash","event":{"Cycle":"1"}}`,
		`{"kind":"cycle_started","event":{"Cycle":0}}`, `{"kind":"sample","event":{"Thermal":7}}`, `{"kind":"case_ended","event":{"Result":{"Proof":-1}}}`,
	} {
		if e, err := Decode([]byte(data)); err == nil {
			t.Errorf("%s was read as %+v", data, e)
		}
	}
}
