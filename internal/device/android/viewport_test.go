package android

import (
	"image"
	"testing"
)

func TestParseFrame(t *testing.T) {
	const others = "  Window #0 Window{1 u0 StatusBar}:\n    mFrame=[0,0][2400,60]\n" +
		"  Window #1 Window{2 u0 a.game2/a.Main}:\n ty=BASE_APPLICATION\n    mFrame=[1,1][2,2]\n" +
		"  Window #2 Window{3 u0 a.game/a.Main}:\n ty=APPLICATION\n    mFrame=[500,300][900,600]\n" +
		"  Window #3 Window{4 u0 a.game/a.Ad}:\n ty=BASE_APPLICATION mHasSurface=false\n    mFrame=[0,0][9,9]\n"
	for _, own := range []string{
		" sim=#20 ty=1 fl=#810500}\n    mFrame=[120,0][2400,1080] last=[0,0][0,0]\n",
		" ty=BASE_APPLICATION\n    Frames: containing=[0,0][1,1] parent=[0,0][1,1]\n    mFrame=[120,0][2400,1080] last=[0,0][0,0]\n",
		" ty=BASE_APPLICATION\n    Frames: parent=[0,0][2400,1080] display=[0,0][2400,1080] frame=[120,0][2400,1080] last=[0,0][0,0]\n",
	} {
		if got := parseFrame(others+"  Window #4 Window{5 u0 a.game/a.Main}:\n"+own, "a.game"); got != image.Rect(120, 0, 2400, 1080) {
			t.Errorf("%v from %q", got, own)
		}
	}
	if got := parseFrame(others, "a.game"); !got.Empty() {
		t.Errorf("%v from other windows", got)
	}
}

func TestAFrameIsProjectedOntoALargerPanel(t *testing.T) {
	if got := project(image.Rect(60, 0, 1200, 540), image.Pt(1200, 540), image.Pt(2400, 1080)); got != image.Rect(120, 0, 2400, 1080) {
		t.Error(got)
	}
}
