package night

import (
	"context"

	"midwatch/internal/event"
	"midwatch/internal/notify"
	"midwatch/internal/record"
	"midwatch/internal/report"
)

// A sink records each event, and only then shows it.
type sink struct {
	journal  *record.Journal
	progress *report.Progress
	notifier *notify.Notifier
}

func (s sink) Append(ctx context.Context, e event.Event) error {
	err := s.journal.Append(ctx, e)
	if err == nil {
		s.progress.Show(e)
		s.notifier.See(e)
	}
	return err
}
