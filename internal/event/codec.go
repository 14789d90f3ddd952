package event

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// kinds names each type of event for other processes, so a name must never change.
var kinds = map[string]Event{
	"run_started": RunStarted{}, "run_ended": RunEnded{}, "pause": Pause{}, "note": Note{},
	"cycle_started": CycleStarted{}, "cycle_ended": CycleEnded{},
	"case_started": CaseStarted{}, "case_ended": CaseEnded{}, "case_amended": CaseAmended{},
	"crash": Crash{}, "incident": Incident{}, "snapshot": Snapshot{}, "warned": Warned{}, "frames": Frames{},
	"sample": Sample{}, "rest_started": RestStarted{}, "rest_ended": RestEnded{},
	"widgets_sought": WidgetsSought{}, "timed": Timed{}, "abnormal": Abnormal{},
}

type envelope[T any] struct {
	Kind  string `json:"kind"`
	Event T      `json:"event"`
}

// Encode writes an event as one line of JSON.
func Encode(e Event) ([]byte, error) {
	for kind, zero := range kinds {
		if reflect.TypeOf(zero) == reflect.TypeOf(e) {
			return json.Marshal(envelope[Event]{kind, e})
		}
	}
	return nil, fmt.Errorf("cannot encode an event of type %T", e)
}

// Decode reads what [Encode] wrote. It refuses values that no run can have.
func Decode(data []byte) (Event, error) {
	var sealed envelope[json.RawMessage]
	if err := json.Unmarshal(data, &sealed); err != nil {
		return nil, fmt.Errorf("cannot read an event: %w", err)
	}
	zero, known := kinds[sealed.Kind]
	if !known {
		return nil, fmt.Errorf("cannot read an event of kind %.40q: use the same version of midwatch on every host", sealed.Kind)
	}
	into := reflect.New(reflect.TypeOf(zero))
	err := json.Unmarshal(sealed.Event, into.Interface())
	e, _ := reflect.TypeAssert[Event](into.Elem())
	if err = errors.Join(err, inRange(e)); err != nil {
		return nil, fmt.Errorf("cannot read an event of kind %s: %w", sealed.Kind, err)
	}
	return e, nil
}

// inRange checks the numbers by which views look things up.
func inRange(e Event) error {
	switch e := e.(type) {
	case CycleStarted:
		if e.Cycle < 1 {
			return fmt.Errorf("there is no cycle %d", e.Cycle)
		}
	case CaseEnded:
		if p := e.Result.Proof; p < NoProof || p > RPCProof {
			return fmt.Errorf("there is no proof of kind %d", int(p))
		}
	case Sample:
		if t := e.Thermal; t != nil && (*t < 0 || *t > Shutdown) {
			return fmt.Errorf("there is no thermal state %d", int(*t))
		}
	}
	return nil
}
