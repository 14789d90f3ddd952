package suite

import (
	"crypto/sha256"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"midwatch/internal/vision"
)

// imageFolder holds the pictures of targets that have no entry.
const imageFolder = "images"

// An imageUse is a target that waits for its picture.
type imageUse struct {
	target *Target
	image  *Image
	node   *node
	file   string // absolute
}

type picture struct {
	template *vision.Template
	size     image.Point
	sum      []byte
	err      error
}

func (l *loader) useImage(t *Target, n *node, path string) {
	if path != "" {
		picture, file := &Image{Path: slashed(path)}, l.locate(path)
		l.gallery.order(file)
		t.Images, l.images = append(t.Images, picture), append(l.images, imageUse{t, picture, n, file})
	}
}

// imageNames makes a function that lists the targets that need no entry.
func imageNames(dir string) func() []string {
	return sync.OnceValue(func() (names []string) {
		entries, _ := os.ReadDir(filepath.Join(dir, imageFolder)) // a suite need not have the folder
		for _, e := range entries {
			if name, ok := strings.CutSuffix(e.Name(), ".png"); ok {
				names = append(names, norm.NFC.String(name))
			}
		}
		return names
	})
}

// A gallery reads each picture once, on all cores, while the loader goes on with the cases.
type gallery struct {
	pictures map[string]*picture
	slots    chan struct{}
	reading  sync.WaitGroup
	shared   *Templates
}

// Templates lets several loads of a suite, as for several devices, hold each
// picture once, with all that searches work out from it. Its zero value is ready.
type Templates struct{ bySum sync.Map }

// first returns the template that was first given for a file's contents.
func (t *Templates) first(sum []byte, made *vision.Template) *vision.Template {
	kept, _ := t.bySum.LoadOrStore(string(sum), made)
	return kept.(*vision.Template)
}

func newGallery(shared *Templates) *gallery {
	return &gallery{shared: shared, pictures: map[string]*picture{}, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

func (g *gallery) order(file string) {
	if g.pictures[file] == nil {
		p := &picture{}
		g.pictures[file] = p
		g.reading.Go(func() {
			g.slots <- struct{}{}
			if p.err = p.load(file); p.err == nil && g.shared != nil {
				p.template = g.shared.first(p.sum, p.template)
			}
			<-g.slots
		})
	}
}

// loadImages waits for the pictures, and hands each to its targets.
func (l *loader) loadImages() {
	l.gallery.reading.Wait()
	for _, use := range l.images {
		l.attach(use, l.gallery.pictures[use.file])
	}
}

func (p *picture) load(file string) error {
	img, err := vision.Load(file)
	if err != nil {
		return cause(err)
	}
	p.size = img.Bounds().Size()
	if p.template, err = vision.NewTemplate(img); err != nil {
		return err
	}
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	p.sum = hash.Sum(nil)
	return err
}

func (l *loader) attach(use imageUse, p *picture) {
	if p.err != nil {
		remedy := "Crop the target afresh from a screenshot, and save it as a PNG."
		if !exists(use.file) {
			remedy = "Save the picture there, or mend the path, which starts at the suite's folder."
		}
		l.fail(use.node.Position, fmt.Sprintf("cannot use the image %s: %v", use.node, p.err), remedy)
		return
	}
	use.image.Template, l.suite.written.images[use.image] = p.template, p.sum
	l.hash.Write(p.sum)

	room, what := l.screenOf(use.target), "screen"
	if !use.target.Region.Empty() {
		room, what = use.target.Region.Size(), "region"
	}
	if room != (image.Point{}) && (p.size.X > room.X || p.size.Y > room.Y) {
		l.fail(use.node.Position, fmt.Sprintf("the %dx%d image cannot be found in a %dx%d %s", p.size.X, p.size.Y, room.X, room.Y, what),
			fmt.Sprintf("Crop the image, or correct `%s`.", what))
	}
}
