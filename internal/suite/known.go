package suite

import (
	"strconv"
	"strings"

	"midwatch/internal/event"
)

func (l *loader) known(n *node) *event.KnownBug {
	var known event.KnownBug
	l.fields(n, "a known bug",
		field{"bug", required, func(n *node) { known.Bug = printable(l.suite.Secrets.Mask(l.filled(n))) }},
		field{"reason", required, func(n *node) { known.Reason = oneOf(l, n, "the reason of a FAIL", event.FailReasons()...) }},
	)
	return &known
}

// percent reads a rate. A bare 1 could be 1% or all, and 100% would let any run pass.
func (l *loader) percent(n *node) *float64 {
	rate, _ := parsed(l, n, "a percentage", "Write one from 0% to below 100%, such as 1% or 0.5%.", func(text string) (float64, bool) {
		number, marked := strings.CutSuffix(text, "%")
		rate, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		return rate, marked && err == nil && 0 <= rate && rate < 100
	})
	return &rate
}
