// Package notify tells people of a run, by a webhook or a command: at its end,
// and at once when the night is in danger.
package notify

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"midwatch/internal/device/process"
	"midwatch/internal/event"
	"midwatch/internal/suite"
)

const (
	// patience bounds one attempt, and attempts is how many a webhook gets.
	patience = 10 * time.Second
	attempts = 3
	// mostWaiting messages are queued. A night has few, so more would be repeats.
	mostWaiting = 16
)

// A Kind is what a message is about.
type Kind string

// The kinds.
const (
	Danger Kind = "danger"
	Ended  Kind = "ended"
)

// A Message is one thing to tell.
type Message struct {
	Kind    Kind
	Run     string
	Text    string
	Outcome event.Outcome // of a run that has ended
	Report  string        // the path of its page
}

// A Notifier sends messages in order, and never keeps the run waiting.
type Notifier struct {
	suite   *suite.Suite
	warn    func(error)
	queue   chan Message
	sending sync.WaitGroup
	watch   watch
}

// Start returns a notifier for a suite. What cannot be sent goes to warn.
func Start(ctx context.Context, s *suite.Suite, warn func(error)) *Notifier {
	n := &Notifier{suite: s, warn: warn, queue: make(chan Message, mostWaiting)}
	ctx = context.WithoutCancel(ctx) // an interrupted run is news too
	n.sending.Go(func() {
		for m := range n.queue {
			m.Text = s.Secrets.Mask(m.Text)
			if err := errors.Join(n.post(ctx, m), n.command(ctx, m)); err != nil {
				warn(fmt.Errorf("a notification was not sent: %w", err))
			}
		}
	})
	return n
}

// Heard reports whether the suite names anyone to tell.
func (n *Notifier) Heard() bool {
	return n.suite.Notify.Webhook != "" || len(n.suite.Notify.Command) > 0
}

// Send queues a message. The last place is kept for the run's end.
func (n *Notifier) Send(m Message) {
	if m.Kind == Ended || len(n.queue) < mostWaiting-1 {
		n.queue <- m
	}
}

// Close returns when all has been sent, or given up.
func (n *Notifier) Close() {
	close(n.queue)
	n.sending.Wait()
}

// slackText keeps a game's words from being a link, or a call to a whole channel.
var slackText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b")

func (n *Notifier) post(ctx context.Context, m Message) error {
	if n.suite.Notify.Webhook == "" {
		return nil
	}
	body, err := json.Marshal(struct {
		Text    string        `json:"text"`
		Markup  bool          `json:"mrkdwn"`
		Event   Kind          `json:"event"`
		Run     string        `json:"run"`
		Outcome event.Outcome `json:"outcome,omitempty"`
	}{Text: slackText.Replace(m.Text), Event: m.Kind, Run: m.Run, Outcome: m.Outcome})
	for attempt, again := 0, err == nil; again && attempt < attempts; attempt++ {
		<-time.After(time.Duration(attempt) * time.Second)
		again, err = n.attempt(ctx, body)
	}
	return err
}

// client follows no redirect, which would turn the message into a GET that succeeds.
var client = http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (n *Notifier) attempt(ctx context.Context, body []byte) (again bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it gave no answer in %v", patience))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, n.suite.Notify.Webhook, bytes.NewReader(body))
	var reply *http.Response
	if err == nil {
		request.Header.Set("Content-Type", "application/json")
		reply, err = client.Do(request)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		// Its address is as good as a password. One that was only slow may have had the message.
		return ctx.Err() == nil, fmt.Errorf("the webhook cannot be reached: %w", failure.Err)
	} else if err != nil {
		return false, err
	}
	defer reply.Body.Close()
	if code := reply.StatusCode; code/100 != 2 {
		return code/100 == 5 || code == http.StatusTooManyRequests, fmt.Errorf("the webhook answered %d; check its address", code)
	}
	return false, nil
}

func (n *Notifier) command(ctx context.Context, m Message) error {
	if n.suite.Notify.Command == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, attempts*patience)
	defer cancel()
	var chores process.Chores
	err := chores.Run(ctx, process.Spec{Command: n.suite.Notify.Command, Dir: n.suite.Dir, Env: []string{
		"MIDWATCH_EVENT=" + string(m.Kind), "MIDWATCH_RUN=" + m.Run, "MIDWATCH_TEXT=" + m.Text, "MIDWATCH_OUTCOME=" + string(m.Outcome), "MIDWATCH_REPORT=" + m.Report,
	}})
	if failure, ran := errors.AsType[*process.ChoreError](err); ran && failure.Said != "" {
		err = fmt.Errorf("%w; its output ends with %q", err, n.suite.Secrets.Mask(failure.Said))
	}
	if err != nil {
		err = fmt.Errorf("the notify command: %w", err)
	}
	return cmp.Or(err, chores.Close(ctx))
}
