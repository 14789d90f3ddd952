package event

import (
	"bytes"
	"testing"
)

// FuzzDecode holds that an event which is taken can be passed on, as one line, and is then the same.
func FuzzDecode(f *testing.F) {
	for _, zero := range kinds {
		data, err := Encode(zero)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		e, err := Decode(data)
		if err != nil {
			return
		}
		once, err := Encode(e)
		if err != nil || bytes.Contains(once, []byte("\n")) {
			t.Fatalf("%+v was written as %q, %v", e, once, err)
		}
		if e, err = Decode(once); err != nil {
			t.Fatal(err)
		}
		if twice, err := Encode(e); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%s came back as %s, %v", once, twice, err)
		}
	})
}
