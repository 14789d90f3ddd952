package suite

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"math/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// head is what a suite needs beside its cases.
const head = `platforms: {pc: {desktop: {command: [./game]}}}
log: {rpc: '<- (?P<name>\w+)', state: '-> (?P<name>\w+)'}
`

type files map[string]string

func noise(seed int64, width, height int) string {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	rand.New(rand.NewSource(seed)).Read(img.Pix)
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	var b bytes.Buffer
	if err := png.Encode(&b, img); err != nil {
		panic(err)
	}
	return b.String()
}

// folder writes a suite that also has images/start.png.
func folder(t testing.TB, content files) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "quest")
	write(t, dir, files{"images/start.png": noise(1, 24, 16)})
	write(t, dir, content)
	return dir
}

func write(t testing.TB, dir string, content files) {
	t.Helper()
	for name, text := range content {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

const password = `h"u.n+t(er\2`

func options() Options {
	return Options{Lookup: func(name string) (string, bool) {
		value, ok := map[string]string{"GAME": "/opt/my game", "ODD": "a.b: [c], #d", "EMPTY": "", "N": "3", "PASSWORD": password}[name]
		return value, ok
	}}
}

func load(t testing.TB, content files) *Suite {
	t.Helper()
	s, err := Load(folder(t, content), options())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func problems(t testing.TB, content files) Problems {
	t.Helper()
	_, err := Load(folder(t, content), options())
	ps, ok := errors.AsType[Problems](err)
	if !ok {
		t.Fatalf("want problems, got %v", err)
	}
	return ps
}

// withSteps is a suite of one case with these steps, one a line.
func withSteps(steps string) string {
	return head + "cases:\n- id: a\n  steps:\n  - " + strings.ReplaceAll(steps, "\n", "\n  - ") + "\n"
}
