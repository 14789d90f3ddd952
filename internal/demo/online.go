package demo

import (
	"context"
	"errors"
	"image"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"

	"midwatch/internal/demo/game"
	"midwatch/internal/engine"
)

// offlineMark is the file, in the working folder, that takes the game's network away.
const offlineMark = "skyforge.offline"

// PlayOnline is the process of the game's online edition.
func PlayOnline(ctx context.Context, size image.Point, log io.Writer) error {
	online := &game.Online{Seed: rand.Uint64(), Offline: func() bool {
		_, err := os.Stat(offlineMark)
		return err == nil
	}}
	return engine.Run(ctx, game.New(game.Options{Size: size, Log: log, Online: online}), engine.Options{Title: "Skyforge"})
}

// SetNetwork switches the make-believe network of the games that run in the working folder.
func SetNetwork(on bool) error {
	if !on {
		return os.WriteFile(offlineMark, nil, 0o644)
	}
	if err := os.Remove(offlineMark); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func onlineTour() []stop {
	swipe := []engine.Input{{Action: engine.Press, At: image.Pt(640, 416)}, {Action: engine.Release, At: image.Pt(640, 216)}}
	return []stop{
		{crop: "sign-in update"},
		{tap: "update", crop: "download"},
		{tap: "download"},
		{tap: "download", crop: "finish"},
		{tap: "finish"},
		{input: []engine.Input{{Action: engine.Typed, Text: "qa"}}},
		{tap: "sign-in", crop: "daily-title claim close"},
		{tap: "close", crop: "market summon battle ranking guild"},
		{tap: "market", crop: "mithril buy-mithril:buy"},
		{input: swipe},
		{input: swipe, crop: "moonwater"},
		{tap: "close"},
		{tap: "summon", crop: "skip"},
		{tap: "skip", crop: "hero-title"},
		{tap: "close"},
		{tap: "battle", crop: "attack"},
		{input: []engine.Input{{Action: engine.KeyDown, Key: "back"}}},
		{tap: "ranking", offline: true, crop: "retry"},
	}
}
