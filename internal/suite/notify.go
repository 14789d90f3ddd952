package suite

import "net/url"

// Notify says who is told of a run.
type Notify struct {
	Webhook string
	Command []string
}

func (l *loader) notify(n *node) {
	l.fields(n, "notify",
		field{"webhook", optional, into(&l.suite.Notify.Webhook, l.webhook)},
		field{"command", optional, into(&l.suite.Notify.Command, l.command)},
	)
}

func (l *loader) webhook(n *node) string {
	address := l.filled(n)
	if u, err := url.Parse(address); address != "" && (err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http") {
		l.fail(n.Position, "the webhook is not a web address", "Write one that starts with https://, or ${NAME} to keep it out of the suite.")
	}
	var names []string
	for _, use := range variableUse.FindAllStringSubmatch(n.text, -1) {
		names = append(names, use[1])
	}
	l.hide(address, names...) // whoever has it can post
	return address
}
