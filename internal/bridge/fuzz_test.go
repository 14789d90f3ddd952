package bridge

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// FuzzReply holds that a reply survives being sent again, and that nothing off the window is let through to be pressed.
func FuzzReply(f *testing.F) {
	f.Add(`{"id":"1","frame":2,"width":8,"height":6,"found":[[{"path":"/a/b","rect":[1,1,2.5,2],"text":"勇\n","reach":"reachable"}]]}`, "*/b")
	f.Add(`{"id":"1","width":8,"height":6,"found":[[{"path":"/a","rect":[-1e9,0,0,1],"reach":"covered","by":"/b"}]]}`+"\r\n", "/a")
	f.Add(`{"id":"2","protocol":1,"frame_us":[16667,0]}`+"\n"+`{"error":"no"}`, "")
	f.Fuzz(func(t *testing.T, sent, path string) {
		for lines := wire.Lines(strings.NewReader(sent)); lines.Scan(); {
			reply, err := wire.Decode[wire.Reply]("the port", lines.Bytes())
			if err != nil {
				continue
			}
			var once, twice bytes.Buffer
			if err := wire.WriteLine(&once, reply); err != nil {
				t.Fatal(err)
			}
			if again, err := wire.Decode[wire.Reply]("the port", once.Bytes()); err != nil || wire.WriteLine(&twice, again) != nil || once.String() != twice.String() {
				t.Errorf("%s came back as %s, %v", &once, &twice, err)
			}
			ask := client(func(context.Context, wire.Request) (wire.Reply, error) { return reply, nil })
			if times, _, _ := ask.FrameTimes(t.Context(), 0); len(times) > 0 && (slices.Min(times) < 0 || slices.Max(times) > longestFrame) {
				t.Errorf("the frames took %v", times)
			}
			tree, _ := ask.Tree(t.Context())
			named, _ := ask.Widgets(t.Context(), device.WidgetPath(path))
			for _, w := range slices.Concat(append(tree.Found, named.Found...)...) {
				x, y := w.Area.X+w.Area.W/2, w.Area.Y+w.Area.H/2
				if inside := min(x, y) >= 0 && max(x, y) < 1 && min(w.Area.W, w.Area.H) > 0; w.Reach == device.Reachable && !inside {
					t.Errorf("%+v cannot be pressed", w)
				}
			}
		}
	})
}
