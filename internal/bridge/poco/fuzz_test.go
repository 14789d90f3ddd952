package poco

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"midwatch/internal/device"
)

// A recording is a socket that has only its bytes to give.
type recording struct {
	net.Conn
	from io.Reader
}

func (r recording) Read(p []byte) (int, error) { return r.from.Read(p) }

// FuzzDump holds that a message arrives whole however it is split, that each widget
// of a dump is found by its own path, and that only those on the surface can be pressed.
func FuzzDump(f *testing.F) {
	const (
		panel  = `{"name":"a/b","payload":{"type":"ScrollView","visible":true,"pos":[0.5,0.5],"size":[0.5,0.5],"scale":[999999,1],"components":["RectTransform","Mask"]},"children":[`
		button = `{"name":"buy","payload":{"text":12,"enabled":true,"clickable":false,"pos":[0.4,0.6],"size":[0.1,0.1],"anchorPoint":["NaN",null]}}`
	)
	for _, depth := range []int{0, 2, 60} { // at 60, the scales overflow
		for e := range uint8(cocosNative) {
			f.Add([]byte(`{"id":"midwatch-1","result":{"payload":{},"children":[`+strings.Repeat(panel, depth)+button+strings.Repeat("]}", depth)+`]}}`), e)
		}
	}
	f.Fuzz(func(t *testing.T, message []byte, e uint8) {
		framed := append(binary.LittleEndian.AppendUint32(nil, uint32(len(message))), message...)
		if got, err := (framedWire{socket: recording{from: iotest.HalfReader(bytes.NewReader(framed))}}).read(t.Context()); err != nil || !bytes.Equal(got, message) {
			t.Fatalf("it arrived as %q, %v", got, err)
		}
		if _, err := (framedWire{socket: recording{from: bytes.NewReader(framed[:len(framed)-1])}}).read(t.Context()); err == nil {
			t.Error("a message that was cut passed for whole")
		}
		r, err := decode[node](message)
		if err != nil {
			return
		}
		kind := unity + engine(e)%cocosNative
		all := find(&r.Result, kind, 1, func(int, []string) bool { return true })[0]
		for _, w := range all {
			a := w.Area
			if _, err := json.Marshal(a); err != nil {
				t.Fatalf("%.100s has no place: %v", w.Path, a)
			}
			if inside := min(a.X, a.Y) >= 0 && max(a.X+a.W/2, a.Y+a.H/2) <= 1 && min(a.W, a.H) > 0; w.Reach == device.Reachable && !inside {
				t.Errorf("%+v cannot be pressed", w)
			}
		}
		if len(all) > 0 {
			last := all[len(all)-1]
			if named := find(&r.Result, kind, 1, func(_ int, way []string) bool { return last.Path.Names(way) })[0]; !slices.Contains(named, last) {
				t.Errorf("%q finds %v", last.Path, named)
			}
		}
	})
}
