package stream

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coder/websocket"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"midwatch/internal/event"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line overrides it
		panic(err)
	}
	m.Run()
}

// apply does to a picture what the page does with a message, and returns its version.
func apply(picture *image.RGBA, message []byte) uint32 {
	version := binary.LittleEndian.Uint32(message)
	message = message[4:]
	point := func() image.Point {
		p := image.Pt(int(binary.LittleEndian.Uint32(message)), int(binary.LittleEndian.Uint32(message[4:])))
		message = message[8:]
		return p
	}
	if size := point(); size != picture.Rect.Size() {
		*picture = *image.NewRGBA(image.Rectangle{Max: size})
	}
	for len(message) > 0 {
		at, size := point(), point()
		area := image.Rectangle{at, at.Add(size)}
		draw.Draw(picture, area, &image.RGBA{Pix: message, Stride: 4 * size.X, Rect: area}, at, draw.Src)
		message = message[4*size.X*size.Y:]
	}
	return version
}

func paint(frame *image.RGBA, area image.Rectangle, shade uint8) {
	draw.Draw(frame, area, image.NewUniform(color.RGBA{shade, 255 - shade, shade / 2, 255}), image.Point{}, draw.Src)
}

func TestAViewerEndsWithTheLatestPictureWhateverItSkipped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var screen Screen
		frame, seen, side := new(image.RGBA), new(image.RGBA), rapid.IntRange(1, 200)
		var version uint32
		t.Repeat(map[string]func(*rapid.T){
			"resize": func(t *rapid.T) {
				frame = image.NewRGBA(image.Rect(0, 0, side.Draw(t, "width"), side.Draw(t, "height")))
				paint(frame, frame.Rect, 9)
				screen.Show(frame)
			},
			"paint": func(t *rapid.T) {
				paint(frame, image.Rect(side.Draw(t, "x0")-1, side.Draw(t, "y0")-1, side.Draw(t, "x1"), side.Draw(t, "y1")), rapid.Uint8().Draw(t, "shade"))
				screen.Show(frame)
			},
			"reload": func(*rapid.T) {
				version, seen = 0, new(image.RGBA)
			},
			"look": func(t *rapid.T) {
				if version = apply(seen, screen.changes(nil, version)); seen.Rect != frame.Rect || !bytes.Equal(seen.Pix, frame.Pix) {
					t.Fatal("the pictures differ")
				}
			},
		})
	})
}

func TestOnlyWhatChangedIsSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen Screen
		ask := func(since uint32) *httptest.ResponseRecorder {
			answer := httptest.NewRecorder()
			screen.ServeHTTP(answer, httptest.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprint("/?since=", since), nil))
			return answer
		}
		frame := image.NewRGBA(image.Rect(0, 0, 640, 360))
		screen.Show(frame)
		version := apply(new(image.RGBA), ask(0).Body.Bytes())
		if screen.Show(frame); ask(version).Code != http.StatusNoContent {
			t.Error("a still picture was sent again")
		}
		paint(frame, image.Rect(100, 100, 101, 101), 1)
		time.AfterFunc(hold/2, func() { screen.Show(frame) })
		if got, want := ask(version).Body.Len(), 12+16+4*tile*tile; got != want {
			t.Errorf("one pixel took %d bytes, want %d", got, want)
		}
		if !screen.Watched() {
			t.Error("not watched while a page asks")
		}
		if time.Sleep(time.Minute); screen.Watched() {
			t.Error("still watched after the page left")
		}
	})
}

// dial connects as a page does, and returns how to read one message and how to acknowledge one.
func dial(t *testing.T, h http.Handler) (read func() []byte, acknowledge func()) {
	server := httptest.NewServer(h)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(func() { cancel(); server.Close() })
	conn, _, err := websocket.Dial(ctx, server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	return func() []byte {
			_, message, err := conn.Read(ctx)
			if err != nil {
				t.Fatal(err)
			}
			return message
		}, func() {
			if err := conn.Write(ctx, websocket.MessageText, nil); err != nil {
				t.Fatal(err)
			}
		}
}

func TestTheLogIsBoundedAndMasked(t *testing.T) {
	var log Log
	for i := range keptLines + 7 {
		log.Add(event.Line{Shown: strconv.Itoa(i)})
	}
	read, acknowledge := dial(t, &log)
	next := func() (batch logBatch) {
		if err := json.Unmarshal(read(), &batch); err != nil {
			t.Fatal(err)
		}
		acknowledge()
		return batch
	}
	if first := next(); first.Missed != 7 || len(first.Lines) != keptLines || first.Lines[0].Text != "7" {
		t.Errorf("missed %d, then %d lines from %v", first.Missed, len(first.Lines), first.Lines[0])
	}
	for line, want := range map[event.Line]logLine{
		{Text: "<- Login hunter2", Shown: "<- Login ***", RPC: "Login"}: {Text: "<- Login ***", Kind: "rpc"},
		{Shown: "a" + strings.Repeat("é", longest)}:                     {Text: "a" + strings.Repeat("é", longest/2-1), Cut: true},
	} {
		log.Add(event.Line{Shown: "again", Echo: true})
		log.Add(line)
		if diff := cmp.Diff(logBatch{Lines: []logLine{want}}, next()); diff != "" {
			t.Error(diff)
		}
	}
}
