package lab

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"time"
)

// ErrMismatch means that content does not have the hash that it goes by.
var ErrMismatch = errors.New("the content has changed, or is damaged")

// A transfer is the watch on one Put or Get.
type transfer struct {
	stall  *time.Timer
	cancel context.CancelFunc
	unsent int // bytes read since the hub last answered
}

// watch returns a context that ends when the transfer stalls.
func watch(ctx context.Context) (context.Context, *transfer) {
	ctx, cancel := context.WithTimeout(ctx, longestTransfer)
	return ctx, &transfer{stall: time.AfterFunc(stallTime, cancel), cancel: cancel}
}

func (t *transfer) moved() { t.stall.Reset(stallTime) }

func (t *transfer) end() {
	t.stall.Stop()
	t.cancel()
}

// checked is a reader that fails at its end unless the content had the wanted hash.
type checked struct {
	from  io.Reader
	want  Hash
	sum   hash.Hash
	moved func(n int) error
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.from.Read(p)
	c.sum.Write(p[:n])
	if errors.Is(err, io.EOF) && Hash(hex.EncodeToString(c.sum.Sum(nil))) != c.want {
		return n, fmt.Errorf("%s: %w", c.want, ErrMismatch)
	}
	if err == nil {
		err = c.moved(n)
	}
	return n, err
}
