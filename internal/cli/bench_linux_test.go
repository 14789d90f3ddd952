package cli_test

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"math/rand/v2"
	"testing"
	"time"

	"midwatch/internal/device"
	"midwatch/internal/device/android"
	"midwatch/internal/event"
	"midwatch/internal/testgame/phone"
	"midwatch/internal/testgame/puppet"
)

// BenchmarkPhoneStep times one tap-and-expect step at 2400x1080 through the whole
// program, the real adb server and the real adbd. Each step is a case of its
// own. Two runs of different lengths take the launch out of the figures.
func BenchmarkPhoneStep(b *testing.B) {
	if phone.Isolate(b) {
		return
	}
	p := phone.Start(b, phone.Options{Device: newFlipBook()})
	measure := func(steps int) (wall, cpu time.Duration, captures int) {
		s := stage{backEnd: onPhone, cases: "cases:\n"}
		for i := range steps {
			s.cases += fmt.Sprintf("  - {id: c%d, steps: [{tap: %s}, {expect: {rpc: Step}}]}\n", i, flipButtons[i%2])
		}
		before := p.Count("screencap")
		c := startWith(b, s.write(b), p.Env(), "run", "--json").wait().wantStatus(0)
		state := c.cmd.ProcessState
		return time.Duration(c.result().Cycles[0].Seconds * 1e9), state.UserTime() + state.SystemTime(), p.Count("screencap") - before
	}
	const few, more = 10, 100
	for b.Loop() {
		wall0, cpu0, captures0 := measure(few)
		wall, cpu, captures := measure(few + more)
		b.ReportMetric(1e3*((wall-wall0)/more-android.Press).Seconds(), "wall-ms-beyond-press")
		b.ReportMetric(1e3*(cpu-cpu0).Seconds()/more, "cpu-ms")
		b.ReportMetric(float64(captures-captures0)/more, "captures")
	}
	b.ReportMetric(0, "ns/op")
}

var flipButtons = [2]string{"play", "next"}

// A flipBook is a game of two pictures, drawn beforehand so that the phone's
// side costs no more than it must. A tap on the button turns the page.
type flipBook struct {
	*device.Queue
	pages [2]*image.RGBA
	page  int
}

func newFlipBook() *flipBook {
	f, random := &flipBook{Queue: device.NewQueue()}, rand.New(rand.NewPCG(1, 2))
	for i, name := range flipButtons {
		page := image.NewRGBA(image.Rect(0, 0, 2400, 1080))
		for at := range page.Pix {
			x, y := at/4%2400, at/4/2400
			page.Pix[at] = uint8(x/(9+at%4) + y/7 + (x/90+y/60)%3*30 + random.IntN(6))
			if at%4 == 3 {
				page.Pix[at] = 255
			}
		}
		draw.Draw(page, puppet.Box(name), puppet.Picture(name), image.Point{}, draw.Src)
		f.pages[i] = page
	}
	return f
}

func (*flipBook) Name() string                { return "flip book" }
func (*flipBook) Stop(context.Context) error  { return nil }
func (*flipBook) Close(context.Context) error { return nil }
func (f *flipBook) Output() device.Log        { return f }

func (f *flipBook) Launch(context.Context, device.Launch) (<-chan event.Exit, error) {
	f.page = 0
	return nil, nil
}

func (f *flipBook) Read(_ context.Context, deliver func(device.Chunk)) error {
	f.Drain(deliver)
	return nil
}

func (f *flipBook) Capture(_ context.Context, frame *image.RGBA) error {
	*frame = *f.pages[f.page]
	return nil
}

func (f *flipBook) Send(_ context.Context, in device.Input) error {
	if s, ok := in.(device.Stroke); ok && s.From.In(puppet.Box(flipButtons[f.page])) {
		time.Sleep(s.For)
		f.page = 1 - f.page
		f.Add(device.Chunk{Data: []byte("<- Step\n")})
	}
	return nil
}
