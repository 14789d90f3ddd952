package gamelog

import "time"

// Resolution implements [device.Polled].
func (l *FileLog) Resolution() time.Duration {
	return min(max(minPoll, pollShare*time.Duration(l.cost.Load())), maxPoll)
}
