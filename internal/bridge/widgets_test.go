package bridge_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
)

// locate asks for Start, and answers with the fields.
func (p *puppet) locate(fields string) (layout device.Layout, err error) {
	asking := p.start(func(ctx context.Context) (err error) {
		layout, err = p.dev.Widgets(ctx, "Start")
		return err
	})
	id, draft := p.take().ID, filepath.Join(string(p.folder), "reply.tmp")
	p.must(os.WriteFile(draft, fmt.Appendf(nil, `{"id":%q,%s}`, id, fields), 0o600))
	p.must(os.Rename(draft, filepath.Join(string(p.folder), "reply-"+id+".json")))
	err = asking.wait()
	return layout, err
}

func found(widget string) string { return `"width":200,"height":100,"found":[[` + widget + `]]` }

func TestWidgetsAreReadInFractions(t *testing.T) {
	p := newPuppet(t)
	got, err := p.locate(found(`{"path":"/A/Start","kind":"Button","rect":[50,25,100,50],"text":"Go","reach":"covered","by":"/A/Veil"},
		{"path":"/B/Start","rect":[200,0,50,50],"reach":"reachable"}`))
	p.must(err)
	want := device.Layout{Size: image.Pt(200, 100), Found: [][]device.Widget{{
		{Path: "/A/Start", Kind: "Button", Area: device.Area{X: .25, Y: .25, W: .5, H: .5}, Text: "Go", Reach: device.Covered, By: "/A/Veil"},
		{Path: "/B/Start", Area: device.Area{X: 1, W: .25, H: .5}, Reach: device.OffScreen},
	}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if calls := p.dev.Traffic().Calls; calls != 1 {
		t.Errorf("%d round trips were counted after the handshake, want 1", calls)
	}
}

func TestWrongWidgetsAreErrors(t *testing.T) {
	p := newPuppet(t)
	for fields, want := range map[string]string{
		`"width":2,"height":2`:                      "0 lists in place of 1",
		`"width":2,"height":2,"found":[[],[]]`:      "2 lists in place of 1",
		`"found":[[]]`:                              "no window is 0x0",
		found(`null`):                               "does not start at the root",
		found(`{"path":"/Start","rect":[1,1,9,9]}`): `its reach is ""`,
		found(`{"path":"/Start","rect":[1,1,9,9],"reach":"visible"}`):    `its reach is "visible"`,
		found(`{"path":"/Start","rect":[1,1,9],"reach":"reachable"}`):    "its rect",
		found(`{"path":"/Start","rect":[1,1,-9,9],"reach":"reachable"}`): "its rect",
		found(`{"path":"/Quit","rect":[1,1,9,9],"reach":"reachable"}`):   `holds "/Quit"`,
	} {
		if layout, err := p.locate(fields); err == nil || !strings.Contains(err.Error(), want) || layout.Found != nil {
			t.Errorf("%s gave %v and %v, want an error with %q", fields, layout, err, want)
		}
	}
	if _, err := p.locate(`"error":"unknown op"`); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("a refusal gave %v", err)
	}
}

func TestTreeHoldsAHundredThousandWidgets(t *testing.T) {
	p := newPuppet(t)
	all := make([]wire.Widget, 100_000)
	for i := range all {
		path := device.WidgetPath(strings.Repeat("/Container", 12))
		all[i] = wire.Widget{Path: path, Kind: "Label", Rect: []float64{1, 2, 3, 4}, Reach: device.Hidden, By: path}
	}
	var tree device.Layout
	asking := p.start(func(ctx context.Context) (err error) {
		tree, err = p.dev.Tree(ctx)
		return err
	})
	p.answer(wire.Reply{ID: p.take().ID, Width: 9, Height: 9, Found: [][]wire.Widget{all}})
	if p.must(asking.wait()); len(tree.Found[0]) != len(all) {
		t.Errorf("%d widgets came", len(tree.Found[0]))
	}
}
