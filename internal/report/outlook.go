package report

import (
	"time"

	"midwatch/internal/event"
)

// leastSlip is how far the finish must move for a log to be told again.
const leastSlip = 5 * time.Minute

type abnormalJSON struct {
	Cycle  int      `json:"cycle"`
	Why    string   `json:"why"`
	Steps  []string `json:"steps"`
	Device string   `json:"device,omitempty"`
}

func newAbnormalJSON(a event.Abnormal) abnormalJSON {
	return abnormalJSON{a.Cycle, a.Why, append([]string{}, a.Steps...), a.Device}
}

// Forecast shows the line that says how long the run will take. Of several lanes only the first shows its own.
func (p *Progress) Forecast(line string) { p.forecast.Do(func() { p.Say(line) }) }

// Expect takes the time at which the run should end. A terminal has it in the
// bar. A log gets a line if tell is set and the time is news.
func (p *Progress) Expect(finish time.Time, tell bool) {
	p.Lock()
	defer p.Unlock()
	p.expect = finish
	for _, lane := range p.lanes { // the run ends with its last lane
		finish = event.Later(finish, lane.expect)
	}
	p.finish = finish
	p.erase()
	if p.Width == 0 && tell && time.Until(finish) >= leastSlip && finish.Sub(p.toldFinish).Abs() >= leastSlip {
		p.toldFinish = finish
		p.Paragraph(0, "The run should end at about "+finish.Local().Format("Mon 15:04")+".")
	}
	p.draw()
}
