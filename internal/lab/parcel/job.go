package parcel

import (
	"context"
	"io"

	"midwatch/internal/lab"
)

// A Job is what a client puts in [lab.Order.Job], as JSON, for the workers. It holds no secret.
type Job struct {
	Parcel      string            // its hash
	Cases, Tags []string          `json:",omitempty"` // as --case and --tag give them
	Values      map[string]string `json:",omitempty"` // as --set gives them
	Build       string            `json:",omitempty"` // the label of the build
	Evidence    int64             // the whole run's budget, in bytes
	NoRecovery  bool              `json:",omitempty"`
}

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
