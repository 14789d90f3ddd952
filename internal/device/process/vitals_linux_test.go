package process

import (
	"testing"
	"time"
)

func TestMemoryIsThatOfTheWholeTree(t *testing.T) {
	const held = 20_000_000
	// The leader is small; its child holds the bytes in a variable.
	spec := Spec{Command: []string{"sh", "-c", `(x=$(head -c 20000000 /dev/zero | tr '\0' x); sleep 60; :) & wait`}, Dir: t.TempDir()}
	game, err := Start(spec, NewOutput())
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		v := Vitals(t.Context(), spec, game)
		if v.Memory != nil && *v.Memory >= held {
			break
		}
		if time.Now().After(deadline) {
			t.Errorf("the child's memory was never counted: %+v", v)
			break
		}
	}
	if err := game.Stop(t.Context()); err != nil {
		t.Fatal(err)
	}
	if v := Vitals(t.Context(), spec, game); v.Memory != nil || v.Missed != nil || v.Storage == nil || *v.Storage <= 0 {
		t.Errorf("after the game's end: %+v", v)
	}
}
