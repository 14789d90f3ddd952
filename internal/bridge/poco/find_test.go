package poco_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"midwatch/internal/testgame/pocosdk"
)

func TestReachAndArea(t *testing.T) {
	const off, middle = `"visible":false`, "(40,40)-(60,60)"
	x := node("X", "")
	for name, c := range map[string]struct {
		engine     pocosdk.Engine
		tree, want string
	}{
		"the outermost hider":   {pocosdk.Unity, node("Hud", off, node("Left", off, node("X", off))), "hidden/Hud " + middle},
		"only its own flag":     {pocosdk.Native, node("A/B", off, x), "hidden/A|B " + middle},
		"under a light":         {pocosdk.Unity, node("Lamp", off, x), "reachable " + middle},
		"scaled to nothing":     {pocosdk.Lua, node("Popup", `"scale":[0,0]`, x), "hidden/Popup (50,50)-(50,50)"},
		"a pivot in Unity's UI": {pocosdk.Unity, node("X", `"anchorPoint":[0,1],"components":["RectTransform"]`), "reachable " + middle},
		"an anchor, and scales": {pocosdk.Lua, node("A", `"scale":[2,-1]`, node("X", `"anchorPoint":[0,1]`)), "reachable (50,50)-(90,70)"},
		"half outside":          {pocosdk.Unreal, node("X", `"pos":[0,0.5]`), "reachable (0,40)-(10,60)"},
		"outside":               {pocosdk.Unity, node("X", `"pos":[1.5,0.5]`), "off_screen (140,40)-(160,60)"},
		"masked":                {pocosdk.Unity, node("List", `"pos":[0.1,0.1],"components":["RectMask2D"]`, x), "off_screen " + middle},
		"half scrolled away":    {pocosdk.Lua, node("List", `"pos":[0.4,0.5],"type":"ListView"`, x), "reachable (40,40)-(50,60)"},
		"no place":              {pocosdk.Unity, node("X", `"pos":["NaN",null]`), "off_screen (0,0)-(0,0)"},
		"odd types":             {pocosdk.Creator, node("X", `"tag":{},"text":7,"type":3,"scale":[null,null]`), "reachable " + middle + "7"},
		"in a disabled menu":    {pocosdk.Lua, node("Menu", `"enabled":false`, x), "disabled " + middle},
		"a disabled Button":     {pocosdk.Unity, node("X", `"clickable":false,"components":["Button"]`), "disabled " + middle},
		"no Button":             {pocosdk.Unity, node("X", `"clickable":false,"components":["Toggle"]`), "reachable " + middle},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l, err := clientOf(t, &pocosdk.Server{Engine: c.engine, Dump: node("<Root>", "", c.tree)}).Widgets(t.Context(), "X")
			if err != nil {
				t.Fatal(err)
			}
			w := l.Found[0][0]
			if got := fmt.Sprintf("%s%s %v%s", w.Reach, w.By, l.Box(w.Area, image.Rect(0, 0, 100, 100)), w.Text); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// BenchmarkDump takes a look at 7,455 of Unity's nodes over the loopback.
func BenchmarkDump(b *testing.B) {
	const fields = `"text":"Sword of the north","clickable":true,"zOrders":{"global":0.0,"local":-1.0},"texture":"slot_bg","tag":"Untagged",` +
		`"_ilayer":5,"layer":"UI","_instanceId":-123456,"components":["RectTransform","CanvasRenderer","Image","Button"]`
	var panels []string
	for i := range 105 {
		slots := strings.Repeat(","+node("Slot", fields), 69)
		panels = append(panels, node(fmt.Sprint("Panel", i), fields, node("Close", fields)+slots))
	}
	s := &pocosdk.Server{Engine: pocosdk.Unity, Dump: node("<Root>", "", panels...), Size: "[1920,1080]"}
	c := clientOf(b, s)
	b.SetBytes(int64(len(s.Dump)))
	b.ReportAllocs()
	for b.Loop() {
		if l, err := c.Widgets(b.Context(), "Panel104/Close"); err != nil || len(l.Found[0]) != 1 {
			b.Fatal(l, err)
		}
	}
}
