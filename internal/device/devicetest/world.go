package devicetest

import (
	"context"
	"image"

	"midwatch/internal/device"
)

func background(t *trial) {
	t.launch()
	dev, ok := t.dev.(device.Backgrounder)
	if !ok {
		t.Fatal("the device cannot send a game to the background")
	}
	t.must("Leave", dev.Leave(t.ctx))
	t.await("blur")
	t.must("Return", dev.Return(t.ctx))
	t.await("focus")
	t.tap(10, 20)
	t.await("release 10,20")
}

func grip(t *trial) {
	t.launch()
	dev, ok := t.dev.(device.Gripper)
	if !ok {
		t.Skip("the device cannot keep its pointer pressed")
	}
	t.must("Grip", dev.Grip(t.ctx, image.Pt(30, 40)))
	t.send(device.Keystroke{Keys: []device.Key{"left"}})
	ended, cancel := context.WithCancel(t.ctx)
	cancel()
	_ = dev.LetGo(ended) // it may report the context, but must release
	t.expect("press 30,40", "keydown left", "keyup left", "release 30,40")
	t.must("LetGo with nothing held", dev.LetGo(t.ctx))
}
