package bridge_test

import (
	"image"
	"testing"

	"midwatch/internal/bridge/wire"
	"midwatch/internal/device"
	"midwatch/internal/device/devicetest"
	"midwatch/internal/testgame/echo"
)

func BenchmarkCall(b *testing.B) {
	dev := open(b, echo.Spec(b))
	if _, err := dev.Launch(b.Context(), device.Launch{}); err != nil {
		b.Fatal(err)
	}
	b.Run("Ping", func(b *testing.B) {
		repeat(b, func() error { return dev.Ping(b.Context()) })
	})
	b.Run("Tap", func(b *testing.B) {
		repeat(b, func() error { return dev.Send(b.Context(), device.Stroke{}) })
	})
}

func BenchmarkPicture1080p(b *testing.B) {
	folder := wire.Folder(b.TempDir())
	picture := image.NewRGBA(image.Rect(0, 0, 1920, 1080))
	devicetest.Paint(picture, 0) // untouched memory would be quicker to copy than a real picture
	if err := folder.WritePicture(picture); err != nil {
		b.Fatal(err)
	}
	b.Run("Write", func(b *testing.B) {
		repeat(b, func() error { return folder.WritePicture(picture) })
	})
	b.Run("Read", func(b *testing.B) {
		repeat(b, func() error { return folder.ReadPicture(picture.Rect.Max, picture) })
	})
}

func repeat(b *testing.B, do func() error) {
	b.ReportAllocs()
	for b.Loop() {
		if err := do(); err != nil {
			b.Fatal(err)
		}
	}
}
