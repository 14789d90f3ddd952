package device

import (
	"context"

	"midwatch/internal/event"
)

// A Log is a source of the game's log, as bytes. Package gamelog makes lines
// of them.
type Log interface {
	// Name is how the suite names the source.
	Name() string

	// Read passes on everything that was written before the call and has not
	// been passed on yet. It never waits for the game to write more. An error
	// means that the log cannot be read just now; a later call may succeed.
	// Calls do not overlap.
	Read(ctx context.Context, deliver func(Chunk)) error

	// Wait returns when there may be more to read, or when the context ends.
	// It may overlap a Read.
	Wait(ctx context.Context)
}

// A Courier is a [Log] whose lines take time to reach this host. Its Read passes
// on only what has arrived.
type Courier interface {
	// CatchUp returns when all that was written before the call has arrived.
	CatchUp(ctx context.Context) error
}

// A Chunk is the next piece of one stream of a [Log].
type Chunk struct {
	Stream string // which of the log's streams, such as one file of a glob
	Data   []byte // valid only during the call
	Fresh  bool   // the stream starts anew before Data: a new process, or a rewritten file
	Early  bool   // Data was written before the last mark, and has only now arrived
	Gap    string // if set, bytes may be missing before Data, for this reason

	Header event.Header // of each line that ends in Data
}
