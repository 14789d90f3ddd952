package android

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"midwatch/internal/device"
	"midwatch/internal/device/process"
	"midwatch/internal/event"
)

// FuzzPicture holds that what screencap sends is refused or is a whole, opaque picture,
// and the same one when it goes straight into the frame in pieces.
func FuzzPicture(f *testing.F) {
	for format, pixel := range pixelFormats {
		f.Add(append([]byte{3, 0, 0, 0, 4, 0, 0, 0, byte(format), 0, 0, 0, 1, 0, 0, 0}, bytes.Repeat([]byte{0x3c}, 12*pixel.bytes)...), uint8(6))
	}
	for _, picture := range []image.Image{image.NewNRGBA(image.Rect(0, 0, 3, 2)), image.NewGray16(image.Rect(0, 0, 1, 2))} {
		data := bytes.NewBufferString("WARNING: linker: unused entry\n")
		if err := png.Encode(data, picture); err != nil {
			f.Fatal(err)
		}
		f.Add(data.Bytes(), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data []byte, piece uint8) {
		var frame image.RGBA
		raw := decodeRaw(&frame, data) == nil
		if !raw && decodePNG(&frame, data) != nil {
			return
		}
		size := frame.Rect.Size()
		if frame.Rect.Empty() || max(size.X, size.Y) > largestSide || len(frame.Pix) != 4*size.X*size.Y || !frame.Opaque() {
			t.Fatalf("it gave %d bytes for %v, opaque: %v", len(frame.Pix), size, frame.Opaque())
		}
		if !raw || word(data, 2) != 1 {
			return
		}
		w := wire{Buffer: new(bytes.Buffer), header: data[:len(data)-len(frame.Pix)], pixels: make([]byte, len(frame.Pix))}
		for packet := range slices.Chunk(data, int(piece)+1) {
			if _, err := w.ReadFrom(bytes.NewReader(packet)); err != nil {
				t.Fatal(err)
			}
		}
		if !w.direct() || !bytes.Equal(w.pixels, frame.Pix) {
			t.Errorf("in pieces it gave %x, and whole %x", w.pixels, frame.Pix)
		}
	})
}

// FuzzLogcat holds that a stream which starts again repeats nothing, and that a game's end can be told.
func FuzzLogcat(f *testing.F) {
	const start = "1700000000.000001 1 1 I ActivityManager: Start proc 7:a.b/u0a1\n"
	for _, seed := range []string{
		"1700000000.000002 7 7 E AndroidRuntime: FATAL EXCEPTION: main\r\n1700000000.000002 7 7 E AndroidRuntime: java.lang.Error:  " + strings.Repeat("勇", 70),
		"1700000001.5 7 8 W my: tag  : a\n1700000001.5 7 8 I chatty: uid=1(a.b) identical 2 lines\n1700000002.0 1 1 I am_anr: [0,7,a.b,1,slow]",
		"01-04 21:00:00.123 1 1 I am_proc_start: [0,9,1,a.b:ui,activity]\n01-04 21:00:00.124 3 3 F DEBUG: pid: 9, tid: 9 >>> a.b:ui <<<",
		"1700000003.0 2 2 I Zygote: Process 7 exited due to signal 9\n1700000003.0 2 2 I Zygote: Process 7 exited cleanly (1)",
	} {
		f.Add(start + seed)
	}
	f.Fuzz(func(t *testing.T, log string) {
		var place bookmark
		var entries []entry
		g := newGame("a.b", func(entry) {}, func(device.Chunk) {})
		for line := range strings.Lines(log) {
			e, ok := parseEntry(line)
			if !ok {
				continue
			}
			if entries = append(entries, e); !place.fresh(e) || !strings.HasSuffix(strings.TrimRight(line, "\r\n"), e.text) {
				t.Errorf("%q was lost or changed: %+v", line, e)
			}
			g.hear(e)
		}
		if g.fate != nil && utf8.ValidString(log) && !utf8.ValidString(g.fate.exit().Cause) {
			t.Errorf("the cause cuts a character: %q", g.fate.exit().Cause)
		}
		place.rewind()
		if i := slices.IndexFunc(entries, place.fresh); i >= 0 {
			t.Errorf("%+v came twice", entries[i])
		}
	})
}

// FuzzDumps gives any text to each reader of a command's output, and holds its figures to what a phone can have.
func FuzzDumps(f *testing.F) {
	for _, seed := range []string{
		"Current Battery Service state:\n  AC powered: true\n  Charge counter: 2000000\n  status: 2\n  level: 50\n  scale: 100\n  temperature: 301\n",
		"Thermal Status: 2\nCurrent temperatures from HAL:\n Temperature{mValue=31.5, mType=2, mName=battery}\n",
		"  TOTAL  2048 12\nFilesystem 1K-blocks Used Available Use% Mounted on\n/dev/a 9 4 5 44% /data\n",
		"mDisplayId=0\n init=1x2 cur=2400x1080\n mRotation=ROTATION_90\n mCurrentFocus=Window{1 u0 a.b/.C}\n mFocusedApp=R{1 u0 a.b/.C}\nPhysical size: 1080x2400\n",
		"  Window #1 Window{1 u0 a.b/.C}:\n ty=1 mFrame=[0,-8][2400,1080]\n * Hist #0: R{1 u0 a.b/.C t1 f}\nKeyguardServiceDelegate\n showing=true\n",
		"RequestedLayerState{1f SurfaceView[a.b/.C](BLAST)#2 parentId=1}\n16666666\n1 20 3\n1 40 3\n0 9223372036854775807 0\n",
		"ApplicationExitInfo #0: pid=7 reason=2 (SIGNALED) status=9\nCan't find service: a",
		"7 (a) b) S 1 1 1 1 1 1 1 1 1 1 20 30 0 0",
		"7 (a) S 1 1 1 1 1 1 1 1 1 1 -1 999999999999 0 0\n cur=2408100x1\nPhysical size: 1x2408100\n Window #1 Window{1 a.b/.C}: ty=1 mFrame=[0,0][1,2408100]",
		"\x03\x00\x08\x00....\x01\x00\x1c\x00\x08\x00\x00\x00\x02\x01\x10\x00\x40\x00\x00\x00........................\x02\x00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, dump string) {
		var v event.Vitals
		_ = errors.Join(parseBattery(dump, &v), parseThermal(dump, &v), parseMemory(dump, &v), parseStorage(dump, &v), dumpFailure(dump)) // most fail
		if told, err := json.Marshal(v); err != nil || v.Percent != nil && (*v.Percent < 0 || *v.Percent > 100) ||
			v.MAh != nil && *v.MAh <= 0 || v.Memory != nil && *v.Memory <= 0 || v.Storage != nil && *v.Storage < 0 {
			t.Errorf("the vitals are %s, %v", told, err)
		}
		if used, _ := process.CPUTimeInStat(dump); used < 0 {
			t.Errorf("the game used %v", used)
		}
		if times := framesAfter(parseLatency(dump), 0); len(times) > 0 && slices.Min(times) <= 0 {
			t.Errorf("the frames took %v", times)
		}
		view, _ := parseView(dump)
		view.cover("a.b")
		frame := parseFrame(dump, "a.b")
		for _, p := range []image.Point{view.size, parseSize(dump), frame.Min, frame.Max} {
			if max(p.X, p.Y) > 1e5 || min(p.X, p.Y) < -1e5 {
				t.Errorf("no screen has %v", p)
			}
		}
		if n, ok := parseExitInfo(dump, 7); ok {
			n.exit()
		}
		parseLayers(dump, "a.b")
		parseKeyguard(dump)
		lacksActivity(dump, "a.b")
		manifest(dump).packageName()
	})
}
