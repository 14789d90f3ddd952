package lab

import (
	"context"
	"errors"

	"github.com/nats-io/nats.go/jetstream"
)

// Claim takes a lane's name in a run, and reports false if it was ever taken before.
// The entries of two lanes of one name would pass for repeats of each other.
func (c *Conn) Claim(ctx context.Context, run, lane string) (bool, error) {
	call, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	_, err := c.js.Publish(call, logOf(run)+"."+token(lane), []byte(`{"Entries":[]}`), jetstream.WithExpectLastSequencePerSubject(0))
	switch {
	case errors.Is(err, jetstream.ErrKeyExists): // the code of any wrong last sequence
		return false, nil
	case errors.Is(err, jetstream.ErrNoStreamResponse):
		return false, c.unheard(ctx, run, err)
	}
	return err == nil, err
}
