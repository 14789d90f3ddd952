package android

import (
	"encoding/binary"
	"flag"
	"slices"
	"testing"
	"unicode/utf16"
)

var realAPK = flag.String("apk", "", "a real APK, whose package is logged")

func TestManifest(t *testing.T) {
	words := func(w ...uint32) []byte { data, _ := binary.Append(nil, binary.LittleEndian, w); return data }
	text := func(s string) []byte {
		data, _ := binary.Append(nil, binary.LittleEndian, slices.Concat([]uint16{uint16(len(s))}, utf16.Encode([]rune(s)), []uint16{0}))
		return data
	}
	texts := slices.Concat(text("package"), text(pkg))
	whole := slices.Concat(words(0x80003, 0), words(0x1c0001, uint32(36+len(texts)), 2, 0, 0, 36, 0, 0, 18), texts,
		words(0x100102, 76, 1, 0, 0, 0, 20<<16|20, 2, 0), words(0, 1, 0, 0, 0), words(0, 0, 1, 0, 1))
	if got := manifest(whole).packageName(); got != pkg {
		t.Errorf("got %q", got)
	}
	for n := range len(whole) - 20 {
		if got := manifest(whole[:n]).packageName(); got == pkg {
			t.Errorf("%d bytes gave %q", n, got)
		}
	}
	if *realAPK != "" {
		t.Log(packageOf(*realAPK))
	}
}
