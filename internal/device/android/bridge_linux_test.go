package android_test

import (
	"errors"
	"image"
	"strings"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/device/android"
	"midwatch/internal/testgame/phone"
	"midwatch/internal/testgame/pocosdk"
)

func TestWhatABridgeNeeds(t *testing.T) {
	if phone.Isolate(t) {
		return
	}
	t.Run("a port", func(t *testing.T) {
		p, dev := playing(t, phone.Options{}, android.Config{}, nil)
		if _, err := dev.Dial(t.Context(), 5001); err == nil || errors.Is(err, device.ErrLost) {
			t.Fatalf("with no listener: %v", err)
		}
		server := (&pocosdk.Server{Port: 5001}).Start(t)
		socket, err := dev.Dial(t.Context(), 5001)
		must(t, err)
		defer socket.Close()
		_, err = socket.Write([]byte("nonsense"))
		must(t, err)
		_, _ = socket.Read(make([]byte, 1)) // until the server hangs up
		if forwards := strings.TrimSpace(p.ADB("forward", "--list")); server.Count(pocosdk.Malformed) != 1 || forwards != "" {
			t.Errorf("%d messages arrived; forwards: %q", server.Count(pocosdk.Malformed), forwards)
		}
	})
	t.Run("a notch, and a half turn", func(t *testing.T) {
		p, dev := playing(t, phone.Options{}, android.Config{}, func(p *phone.Phone) { p.Notch(120, 1) })
		var frame image.RGBA
		must(t, dev.Capture(t.Context(), &frame))
		size := frame.Rect.Max
		for i, rotation := range []int{1, 1, 3} {
			p.Notch(120, rotation)
			want := map[int]image.Rectangle{1: image.Rect(120, 0, size.X, size.Y), 3: image.Rect(0, 0, size.X-120, size.Y)}[rotation]
			got, err := dev.Viewport(t.Context())
			if reads := p.Count("dumpsys window windows"); err != nil || got != want || reads != max(i, 1) {
				t.Errorf("rotation %d: %v after %d reads, want %v (%v)", rotation, got, reads, want, err)
			}
		}
	})
}
