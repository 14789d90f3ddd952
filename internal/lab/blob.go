package lab

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// Shared stands for a run's name to mean the store of suites and builds, which outlasts runs.
	Shared = ""
	// sharedLife is how long that store keeps a file. One past half of it is sent anew.
	sharedLife = 14 * 24 * time.Hour
	// stallTime ends a transfer that has not moved, however large it is.
	stallTime = 4 * callTime
	// longestTransfer ends one that crawls.
	longestTransfer = 2 * time.Hour
)

// ErrNoBlob means that the store has nothing of that hash.
var ErrNoBlob = errors.New("the hub does not have the file")

// A Hash is a SHA-256 in lower-case hexadecimal.
type Hash string

// HashOf returns the hash of some content.
func HashOf(content []byte) Hash {
	sum := sha256.Sum256(content)
	return Hash(hex.EncodeToString(sum[:]))
}

// HashFrom returns the hash of all that a reader gives.
func HashFrom(r io.Reader) (Hash, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, r)
	return Hash(hex.EncodeToString(sum.Sum(nil))), err
}

func storeOf(run string) string {
	if run == Shared {
		return "midwatch-shared"
	}
	return "midwatch-files-" + token(run)
}

func (c *Conn) store(ctx context.Context, run string) (jetstream.ObjectStore, error) {
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	store, err := c.js.ObjectStore(ctx, storeOf(run))
	if run == Shared && errors.Is(err, jetstream.ErrBucketNotFound) {
		return c.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: storeOf(run), TTL: sharedLife, Replicas: c.replicas})
	}
	return store, gone(err)
}

// Has reports whether a run's store, or the Shared one, has all of some content and will keep it.
func (c *Conn) Has(ctx context.Context, run string, h Hash) (bool, error) {
	store, err := c.store(ctx, run)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	info, err := store.GetInfo(ctx, string(h))
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return false, nil
	}
	if err != nil || run == Shared && time.Since(info.ModTime) > sharedLife/2 {
		return false, err
	}
	// An outage in mid-transfer can leave an object's name without all its chunks.
	stream, err := c.js.Stream(ctx, "OBJ_"+info.Bucket)
	if err != nil {
		return false, gone(err)
	}
	chunks := "$O." + info.Bucket + ".C." + info.NUID
	state, err := stream.Info(ctx, jetstream.WithSubjectFilter(chunks))
	return err == nil && state.State.Subjects[chunks] == uint64(info.Chunks), err
}

// Put stores content under its hash, unless it is there; then it reads nothing.
func (c *Conn) Put(ctx context.Context, run string, h Hash, content io.Reader) error {
	if has, err := c.Has(ctx, run, h); has || err != nil {
		return err
	}
	store, err := c.store(ctx, run)
	if err != nil {
		return err
	}
	ctx, p := watch(ctx)
	defer p.end()
	_, err = store.Put(ctx, jetstream.ObjectMeta{Name: string(h)}, &checked{from: content, want: h, sum: sha256.New(), moved: func(n int) error {
		p.moved()
		// The library sends without waiting; this keeps a build out of the hub's memory.
		if p.unsent += n; p.unsent < 4<<20 {
			return nil
		}
		p.unsent = 0
		_, err := store.Status(ctx)
		return err
	}})
	return err
}

// Get writes the content of a hash. What it wrote is to be thrown away if there is an error.
func (c *Conn) Get(ctx context.Context, run string, h Hash, to io.Writer) error {
	store, err := c.store(ctx, run)
	if err != nil {
		return err
	}
	ctx, p := watch(ctx)
	defer p.end()
	object, err := store.Get(ctx, string(h))
	if errors.Is(err, jetstream.ErrObjectNotFound) {
		return fmt.Errorf("%w %s", ErrNoBlob, h)
	} else if err != nil {
		return err
	}
	// A read of the object heeds only its deadline, and holds a lock that Close needs.
	r, w := io.Pipe()
	defer r.Close()
	defer context.AfterFunc(ctx, func() { w.CloseWithError(context.Cause(ctx)) })()
	go func() {
		defer object.Close()
		_, err := io.Copy(w, object)
		w.CloseWithError(err)
	}()
	_, err = io.Copy(to, &checked{from: r, want: h, sum: sha256.New(), moved: func(int) error { p.moved(); return nil }})
	return err
}
