// Package parcel carries a suite's folder and its build to other hosts. Each
// file travels under the hash of its content, so an unchanged one is sent once.
package parcel

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
)

// The bounds on a parcel.
const (
	MaxBytes = 8 << 30
	MaxFiles = 50_000

	maxManifest = 32 << 20
)

// A Store keeps content under its SHA-256, in lower-case hexadecimal.
type Store interface {
	Has(ctx context.Context, hash string) (bool, error)
	Put(ctx context.Context, hash string, content io.Reader) error
	Get(ctx context.Context, hash string, to io.Writer) error
}

// A manifest lists a parcel. Its paths have forward slashes.
type manifest struct {
	Suite   string  `json:"suite"`           // the suite file
	Build   string  `json:"build,omitempty"` // what the platform installs
	Entries []entry `json:"entries"`
}

// An entry is a file or a folder. There are no links, so none can lead a later entry astray.
type entry struct {
	Path string      `json:"path"`
	Mode fs.FileMode `json:"mode"`
	Size int64       `json:"size,omitempty"`
	Hash string      `json:"hash,omitempty"`
}

var hashForm = regexp.MustCompile(`^[0-9a-f]{64}$`)

// check refuses a manifest that no [Pack] would write.
func (m manifest) check() error {
	if len(m.Entries) > MaxFiles {
		return errTooMany
	}
	var total int64
	files := map[string]bool{}
	for _, e := range m.Entries {
		if _, err := filepath.Localize(e.Path); err != nil || e.Path == "." || strings.Contains(e.Path, `\`) {
			return fmt.Errorf("%q is not a path inside the suite's folder on every system; rename it", e.Path)
		}
		if e.Mode.IsDir() {
			continue
		}
		if !e.Mode.IsRegular() || e.Size < 0 || !hashForm.MatchString(e.Hash) {
			return fmt.Errorf("%q is listed as neither a file nor a folder", e.Path)
		}
		if e.Size > MaxBytes-total {
			return errTooLarge
		}
		total, files[e.Path] = total+e.Size, true
	}
	if !files[m.Suite] || m.Build != "" && !files[m.Build] {
		return fmt.Errorf("the suite file %q or its build is not among the files; a name that starts with a dot does not travel", m.Suite)
	}
	return nil
}

const slim = "move what the suite does not need out of its folder, or into a folder whose name starts with a dot"

var (
	errTooMany  = fmt.Errorf("the suite's folder holds over %d files; %s", MaxFiles, slim)
	errTooLarge = fmt.Errorf("the suite's folder and its build take over %d GiB; %s", MaxBytes>>30, slim)
)

// digest copies content until the context ends, and returns its hash and size.
func digest(ctx context.Context, to io.Writer, from io.Reader) (string, int64, error) {
	sum := sha256.New()
	for size := int64(0); ; {
		n, err := io.CopyN(io.MultiWriter(to, sum), from, 8<<20)
		if size += n; errors.Is(err, io.EOF) {
			return hex.EncodeToString(sum.Sum(nil)), size, nil
		}
		if err != nil {
			return "", 0, err
		}
		if ctx.Err() != nil {
			return "", 0, context.Cause(ctx)
		}
	}
}
