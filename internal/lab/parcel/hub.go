package parcel

import (
	"context"
	"io"

	"midwatch/internal/lab"
)

// OnHub returns the hub's store of suites and builds.
func OnHub(c *lab.Conn) Store { return hubStore{c} }

type hubStore struct{ conn *lab.Conn }

func (s hubStore) Has(ctx context.Context, hash string) (bool, error) {
	return s.conn.Has(ctx, lab.Shared, lab.Hash(hash))
}

func (s hubStore) Put(ctx context.Context, hash string, content io.Reader) error {
	return s.conn.Put(ctx, lab.Shared, lab.Hash(hash), content)
}

func (s hubStore) Get(ctx context.Context, hash string, to io.Writer) error {
	return s.conn.Get(ctx, lab.Shared, lab.Hash(hash), to)
}
