package night

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"midwatch/internal/doctor"
	"midwatch/internal/event"
	"midwatch/internal/fleet"
	"midwatch/internal/lab"
	"midwatch/internal/lab/client"
	"midwatch/internal/lab/parcel"
	"midwatch/internal/notify"
	"midwatch/internal/prose"
	"midwatch/internal/record"
	"midwatch/internal/report"
)

// A Lab is a night that a lab's workers play, and that this host records.
type Lab struct {
	Night
	Access lab.Access
	Order  lab.Order
	Job    lab.Job
	Detach bool
	// Attach is the command that follows a run, but for its id.
	Attach []string

	conn *lab.Conn
}

// sendTime is enough for the largest parcel over a link of 10 Mbit/s.
const sendTime = 2 * time.Hour

// Play sends the run, unless that was done before, and follows it. One that is detached has no outcome.
func (n *Lab) Play(ctx context.Context) (_ event.Outcome, err error) {
	s := n.Config.Suite
	if slices.ContainsFunc(append([]string{s.Notify.Webhook}, s.Notify.Command...), n.unset) {
		n.Warn(errors.New("warning: nobody will be told of this run, as `notify` uses a variable that is not set on this host"))
		s.Notify.Webhook, s.Notify.Command = "", nil
	}
	n.notifier, n.progress = notify.Start(ctx, s, n.Warn), report.NewProgress(n.Stderr)
	defer n.notifier.Close()
	if n.conn, err = lab.Dial(ctx, n.Access); err != nil {
		return "", n.cannotBegin(err)
	}
	defer n.conn.Close()
	opening, cancel := fleet.Errand(ctx)
	defer cancel()
	if n.store, err = record.Open(opening, n.Data); err != nil {
		return "", n.cannotBegin(err)
	}
	defer n.store.Close()
	if n.Resumed != "" {
		if n.journal, err = n.store.Reopen(opening, n.Resumed); errors.Is(err, record.ErrAlive) {
			err = fmt.Errorf("cannot attach to run %s: another midwatch is following it", n.Resumed)
		}
	} else if err = fleet.Admit(doctor.Disk(opening, n.Data, n.Budget), n.Warn); err == nil {
		n.journal, err = n.store.NewRun(opening, time.Now(), n.Orders)
	}
	if err != nil {
		return "", n.cannotBegin(err)
	}
	defer n.journal.Close()
	known, err := n.begin(ctx)
	// Runs that several hosts start in one second ask the hub for one name.
	for later := time.Second; errors.Is(err, lab.ErrTaken) && n.Resumed == "" && later < time.Minute; later += time.Second {
		renaming, cancel := fleet.Errand(ctx)
		n.journal, err = n.store.NewRun(renaming, time.Now().Add(later), n.Orders)
		cancel()
		if err != nil {
			return "", n.cannotBegin(err)
		}
		defer n.journal.Close()
		known, err = n.begin(ctx)
	}
	if err != nil {
		return "", n.cannotBegin(s.Secrets.MaskError(err))
	}
	if n.Detach {
		return "", n.leave(ctx)
	}
	return n.follow(ctx, known), nil
}

// unset reports whether a text holds a variable that only the workers have.
func (n *Lab) unset(text string) bool {
	return slices.ContainsFunc(n.Config.Suite.Unset, func(name string) bool { return strings.Contains(text, "${"+name+"}") })
}

// begin sends the run unless that was done before, and returns what is on record of it.
func (n *Lab) begin(ctx context.Context) (known event.Run, err error) {
	n.Config.ID, n.Order.Run = n.journal.ID, n.journal.ID
	started := n.journal.Started()
	if !started {
		// As precise as the record, which tells this run from another's of the same name by it.
		n.Order.At = time.Now().Truncate(time.Microsecond)
		if err := n.send(ctx); err != nil {
			n.discard(ctx)
			return known, err
		}
	}
	ctx, cancel := fleet.Errand(ctx)
	defer cancel()
	if !started {
		known.RunStarted = n.Config.Started("lab", n.Order.At)
		return known, n.Append(ctx, known.RunStarted)
	}
	if known, err = n.store.Load(ctx, n.journal.ID); err != nil {
		return known, err
	}
	n.progress.Resume(known)
	n.notifier.Resume(known.RunStarted)
	switch order, err := n.conn.Order(ctx, n.journal.ID); {
	case err == nil && order.At.Equal(known.At):
		n.Order = order
	case err == nil || errors.Is(err, lab.ErrGone):
		n.Order = lab.Order{}
	default:
		return known, err
	}
	return known, nil
}

// send gives the hub the suite, its build and the order.
func (n *Lab) send(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, sendTime)
	defer cancel()
	if n.Resumed != "" { // it may have been killed between the order and the record
		if order, err := n.conn.Order(ctx, n.Order.Run); !errors.Is(err, lab.ErrGone) {
			n.Order = order
			return err
		}
	}
	s := n.Config.Suite
	source := parcel.Source{Dir: s.Dir, File: s.File, Name: s.Name, Omit: []string{n.Data, n.Out, n.Access.Key}}
	if phone := n.Platform.Android; phone != nil && !n.unset(phone.Install) {
		source.Build = phone.Install
	}
	p, err := parcel.Pack(ctx, source)
	if err != nil {
		return err
	}
	sent, err := p.Send(ctx, parcel.OnHub(n.conn))
	if err != nil {
		return err
	}
	n.progress.Say(fmt.Sprintf("Sent what the hub lacked: %d of %s, %.1f MB.", sent.Files, prose.Count(sent.Of, "file", "files"), float64(sent.Bytes)/1e6))
	if len(s.Unset) > 0 {
		n.progress.Say("The workers must have these variables: " + strings.Join(s.Unset, ", ") + ".")
	}
	n.Job.Parcel = p.Hash
	if n.Job.Evidence, err = client.Share(ctx, n.conn, n.Order, n.Budget); err != nil {
		return err
	}
	if n.Order.Job, err = json.Marshal(n.Job); err != nil {
		return err
	}
	// An interrupt here could leave an order that nobody knows of.
	ctx, cancel = fleet.Errand(ctx)
	defer cancel()
	n.Warn(client.Sweep(ctx, n.conn))
	return n.conn.Submit(ctx, n.Order)
}

// leave tells how to come back to a run that goes on alone.
func (n *Lab) leave(ctx context.Context) error {
	lack, err := client.Lack(ctx, n.conn, n.Order)
	if n.Warn(err); lack != "" {
		n.progress.Say("The run will wait: " + lack + ".")
	}
	out := n.Stdout
	if n.JSON {
		return report.WriteJSON(out, struct {
			Run    string   `json:"run"`
			Attach []string `json:"attach"`
		}{n.journal.ID, n.attachCommand()})
	}
	_, err = fmt.Fprintf(out, "Run %s goes on in the lab. To follow it and get its report:\n  %s\n", n.journal.ID, prose.ShellLine(n.attachCommand()...))
	return err
}

// follow collects the run, and writes its report.
func (n *Lab) follow(ctx context.Context, known event.Run) event.Outcome {
	if n.Order.Run == "" {
		if known.End == nil {
			n.Warn(errors.New("the hub no longer has this run, so the report holds only what was collected before"))
		}
		return n.conclude(ctx, new(""))
	}
	watchers := map[string]*notify.Notifier{"": n.notifier}
	c := client.Client{
		Conn: n.conn, Order: n.Order, Journal: n.journal, Known: known, Limits: n.Config.Suite.Limits, Budget: n.Budget, Say: n.progress.Say,
		Show: func(lane string, e event.Event) {
			progress := n.progress
			if lane != "" {
				progress = progress.Lane(lane)
			}
			if watchers[lane] == nil {
				watchers[lane] = n.notifier.Lane(n.Order.Plan)
			}
			progress.Show(e)
			watchers[lane].See(e)
		},
	}
	ending, err := c.Follow(ctx)
	n.Warn(err)
	goOn := ""
	if again := prose.ShellLine(n.attachCommand()...); ending == client.Parted || err != nil {
		goOn = "The run may go on in the lab. To follow it again:\n  " + again
	} else if ending == client.Owed {
		defer fmt.Fprintf(n.Stderr, "\nA lost worker may still hold results. Once it is back, add them to this report with:\n  %s\n", again) //nolint:errcheck // it is advice
	} else {
		ctx, cancel := fleet.Errand(ctx)
		defer cancel()
		n.Warn(n.conn.Clear(ctx, n.Order.Run))
	}
	return n.conclude(ctx, &goOn)
}

// attachCommand is what to type to follow the run.
func (n *Lab) attachCommand() []string { return append(slices.Clone(n.Attach), n.journal.ID) }
