// Package torrent is a game for benchmarks that draws and logs as much as it is told to.
// Its corner is a lamp, which goes on or off as each tap is released, as a button acts.
package torrent

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"image"
	"image/draw"
	"log"
	"math/rand/v2"
	"os"
	"time"

	"midwatch/internal/engine"
)

// Arg makes a test binary into the game: BINARY torrent [-rows N] [-lines N].
const Arg = "torrent"

// The picture's size, and the side of the lamp.
const width, height, lamp = 1920, 1080, 64

// Main plays the game and exits, if this process was started as it. Otherwise
// it returns. Call it first in TestMain.
func Main() {
	if len(os.Args) < 2 || os.Args[1] != Arg {
		return
	}
	g := &game{noise: make([]byte, 2*4*width*height), out: bufio.NewWriter(os.Stdout)}
	flags := flag.NewFlagSet(Arg, flag.ExitOnError)
	flags.IntVar(&g.rows, "rows", 0, "rows of the picture that change in each frame")
	flags.IntVar(&g.lines, "lines", 0, "lines logged in a second")
	_ = flags.Parse(os.Args[2:])                     // it exits on an error
	_, _ = rand.NewChaCha8([32]byte{}).Read(g.noise) // it cannot fail
	for i := 3; i < len(g.noise); i += 4 {
		g.noise[i] = 255
	}
	if err := engine.Run(context.Background(), g, engine.Options{Title: "Torrent"}); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

type game struct {
	rows, lines    int
	noise          []byte
	out            *bufio.Writer
	frames, logged int
	lit            bool
}

func (*game) Size() image.Point { return image.Pt(width, height) }

func (g *game) Update(now time.Duration, inputs []engine.Input) bool {
	g.frames++
	for _, in := range inputs {
		if in.Action == engine.Release {
			g.lit = !g.lit
			fmt.Fprintln(g.out, "<- Lamp")
		}
	}
	for ; g.logged < int(now.Seconds()*float64(g.lines)); g.logged++ {
		fmt.Fprintf(g.out, "line %d at %d: <img id=planted src=x> unit %d moved &amp; stopped</div>\n", g.logged, time.Now().UnixMilli(), g.logged%97)
	}
	return g.out.Flush() == nil
}

func (g *game) Draw(frame *image.RGBA) {
	moving := 4 * width * min(g.rows, height)
	copy(frame.Pix[:moving], g.noise[4*width*(g.frames%height):])
	copy(frame.Pix[moving:], g.noise[moving:])
	light := image.Black
	if g.lit {
		light = image.White
	}
	draw.Draw(frame, image.Rect(0, 0, lamp, lamp), light, image.Point{}, draw.Src)
}
