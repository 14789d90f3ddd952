package cli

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

// sendTime is enough for the largest parcel over a link of 10 Mbit/s.
const sendTime = 2 * time.Hour

// A labNight is a run that a lab's workers play, and that this host records.
type labNight struct {
	night
	labFlags
	args  []string
	order lab.Order
	job   lab.Job
	conn  *lab.Conn
}

func (n *labNight) run(ctx context.Context) (err error) {
	s := n.config.Suite
	if slices.ContainsFunc(append([]string{s.Notify.Webhook}, s.Notify.Command...), n.unset) {
		n.warn(errors.New("warning: nobody will be told of this run, as `notify` uses a variable that is not set on this host"))
		s.Notify.Webhook, s.Notify.Command = "", nil
	}
	n.notifier, n.progress = notify.Start(ctx, s, n.warn), report.NewProgress(n.cmd.ErrOrStderr())
	defer n.notifier.Close()
	if n.conn, err = n.hub.dial(ctx); err != nil {
		return n.cannotBegin(err)
	}
	defer n.conn.Close()
	opening, cancel := errand(ctx)
	defer cancel()
	if n.store, err = record.Open(opening, n.data); err != nil {
		return n.cannotBegin(err)
	}
	defer n.store.Close()
	if n.resumed != "" {
		if n.journal, err = n.store.Reopen(opening, n.resumed); errors.Is(err, record.ErrAlive) {
			err = fmt.Errorf("cannot attach to run %s: another midwatch is following it", n.resumed)
		}
	} else if err = fleet.Admit(doctor.Disk(opening, n.data, n.budget), n.warn); err == nil {
		n.journal, err = n.store.NewRun(opening, time.Now(), n.orders)
	}
	if err != nil {
		return n.cannotBegin(err)
	}
	defer n.journal.Close()
	known, err := n.begin(ctx)
	// Runs that several hosts start in one second ask the hub for one name.
	for later := time.Second; errors.Is(err, lab.ErrTaken) && n.resumed == "" && later < time.Minute; later += time.Second {
		renaming, cancel := errand(ctx)
		n.journal, err = n.store.NewRun(renaming, time.Now().Add(later), n.orders)
		cancel()
		if err != nil {
			return n.cannotBegin(err)
		}
		defer n.journal.Close()
		known, err = n.begin(ctx)
	}
	if err != nil {
		return n.cannotBegin(errors.New(s.Secrets.Mask(err.Error())))
	}
	if n.detach {
		return n.leave(ctx)
	}
	return n.follow(ctx, known)
}

// unset reports whether a text holds a variable that only the workers have.
func (n *labNight) unset(text string) bool {
	return slices.ContainsFunc(n.config.Suite.Unset, func(name string) bool { return strings.Contains(text, "${"+name+"}") })
}

// begin sends the run unless that was done before, and returns what is on record of it.
func (n *labNight) begin(ctx context.Context) (known event.Run, err error) {
	n.config.ID, n.order.Run = n.journal.ID, n.journal.ID
	started := n.journal.Started()
	if !started {
		// As precise as the record, which tells this run from another's of the same name by it.
		n.order.At = time.Now().Truncate(time.Microsecond)
		if err := n.send(ctx); err != nil {
			n.discard(ctx)
			return known, err
		}
	}
	ctx, cancel := errand(ctx)
	defer cancel()
	if !started {
		known.RunStarted = n.config.Started("lab", n.order.At)
		return known, n.Append(ctx, known.RunStarted)
	}
	if known, err = n.store.Load(ctx, n.journal.ID); err != nil {
		return known, err
	}
	n.progress.Resume(known)
	n.notifier.Resume(known.RunStarted)
	switch order, err := n.conn.Order(ctx, n.journal.ID); {
	case err == nil && order.At.Equal(known.At):
		n.order = order
	case err == nil || errors.Is(err, lab.ErrGone):
		n.order = lab.Order{}
	default:
		return known, err
	}
	return known, nil
}

// send gives the hub the suite, its build and the order.
func (n *labNight) send(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, sendTime)
	defer cancel()
	if n.resumed != "" { // it may have been killed between the order and the record
		if order, err := n.conn.Order(ctx, n.order.Run); !errors.Is(err, lab.ErrGone) {
			n.order = order
			return err
		}
	}
	s := n.config.Suite
	source := parcel.Source{Dir: s.Dir, File: s.File, Name: s.Name, Omit: []string{n.data, n.out, n.hub.Key}}
	if phone := n.platform.Android; phone != nil && !n.unset(phone.Install) {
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
	n.job.Parcel = p.Hash
	if n.job.Evidence, err = client.Share(ctx, n.conn, n.order, n.budget); err != nil {
		return err
	}
	if n.order.Job, err = json.Marshal(n.job); err != nil {
		return err
	}
	// An interrupt here could leave an order that nobody knows of.
	ctx, cancel = errand(ctx)
	defer cancel()
	n.warn(client.Sweep(ctx, n.conn))
	return n.conn.Submit(ctx, n.order)
}

// attachCommand is what to type to follow the run.
func (n *labNight) attachCommand() []string {
	words := []string{n.cmd.Root().Name(), n.cmd.Name()}
	if n.cmd.Name() != "demo" {
		words = append(words, realPath(suitePath(n.args)))
	}
	return append(words, "--data", realPath(n.data), "--attach", n.journal.ID)
}

// attachLine is that command, for a shell.
func (n *labNight) attachLine() string {
	words := n.attachCommand()
	for i, word := range words {
		words[i] = prose.ShellWord(word)
	}
	return prose.Plain(strings.Join(words, " "))
}

// leave tells how to come back to a run that goes on alone.
func (n *labNight) leave(ctx context.Context) error {
	lack, err := client.Lack(ctx, n.conn, n.order)
	if n.warn(err); lack != "" {
		n.progress.Say("The run will wait: " + lack + ".")
	}
	out := n.cmd.OutOrStdout()
	if n.json {
		return report.WriteJSON(out, struct {
			Run    string   `json:"run"`
			Attach []string `json:"attach"`
		}{n.journal.ID, n.attachCommand()})
	}
	_, err = fmt.Fprintf(out, "Run %s goes on in the lab. To follow it and get its report:\n  %s\n", n.journal.ID, n.attachLine())
	return err
}

// follow collects the run, and writes its report.
func (n *labNight) follow(ctx context.Context, known event.Run) error {
	if n.order.Run == "" {
		if known.End == nil {
			n.warn(errors.New("the hub no longer has this run, so the report holds only what was collected before"))
		}
		n.goOn = new(string)
		return n.conclude(ctx)
	}
	watchers := map[string]*notify.Notifier{"": n.notifier}
	c := client.Client{
		Conn: n.conn, Order: n.order, Journal: n.journal, Known: known, Limits: n.config.Suite.Limits, Budget: n.budget, Say: n.progress.Say,
		Show: func(lane string, e event.Event) {
			progress := n.progress
			if lane != "" {
				progress = progress.Lane(lane)
			}
			if watchers[lane] == nil {
				watchers[lane] = n.notifier.Lane(n.order.Plan)
			}
			progress.Show(e)
			watchers[lane].See(e)
		},
	}
	ending, err := c.Follow(ctx)
	n.warn(err)
	n.goOn = new(string)
	if again := n.attachLine(); ending == client.Parted || err != nil {
		*n.goOn = "The run may go on in the lab. To follow it again:\n  " + again
	} else if ending == client.Owed {
		defer fmt.Fprintf(n.cmd.ErrOrStderr(), "\nA lost worker may still hold results. Once it is back, add them to this report with:\n  %s\n", again) //nolint:errcheck // it is advice
	} else {
		ctx, cancel := errand(ctx)
		defer cancel()
		n.warn(n.conn.Clear(ctx, n.order.Run))
	}
	return n.conclude(ctx)
}
