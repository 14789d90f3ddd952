package worker

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"midwatch/internal/device/android"
	"midwatch/internal/lab"
)

// scanTime is how often a worker looks for phones that came or went.
const scanTime = 10 * time.Second

// A station is a device that the worker offers. It plays one lane at a time.
type station struct {
	device string // as --device has it; empty for the host itself
	title  string // its name in the whole lab
	phone  bool

	mu     sync.Mutex
	shown  lab.Device
	absent bool            // a phone that was unplugged
	duty   *duty           // nil while it is free
	served map[string]bool // the runs that it is through with
}

// A duty is a station's work on one run.
type duty struct {
	run    string
	stop   context.CancelFunc
	spent  chan struct{}
	spend  func() // closes spent, once
	played func() // says that no game of it runs any more
}

func (w *worker) newStation(device string, phone bool) *station {
	s := &station{device: device, title: w.Name, phone: phone, served: map[string]bool{}}
	s.shown = lab.Device{Name: "host", Phone: phone, Aside: map[string]string{}}
	if device != "" {
		s.title, s.shown.Name = w.Name+"@"+device, device
	}
	s.shown.Labels = lab.Labels{"worker": w.Name, "device": s.shown.Name, "os": runtime.GOOS}
	if phone {
		s.shown.Labels["os"] = "android"
	}
	maps.Copy(s.shown.Labels, w.Labels)
	return s
}

func (s *station) update(change func(*lab.Device)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.shown)
}

// show returns the device as the lab is to see it, or false if it is not on offer.
func (s *station) show() (lab.Device, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.shown
	d.Aside = maps.Clone(d.Aside)
	return d, !s.absent || s.duty != nil
}

// scan brings the stations up to date with the phones that are attached.
func (w *worker) scan(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 2*scanTime)
	defer cancel()
	var serials []string
	if len(w.Devices) == 0 || android.WorthAsking(ctx, w.Devices) {
		serials, _ = android.Serials(ctx) // a host may well have no phone, and no adb
	}
	offered := w.Devices
	if len(offered) == 0 {
		offered = append([]string{""}, serials...)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, name := range offered {
		phone := slices.Contains(serials, name) || strings.Contains(name, ":")
		i := slices.IndexFunc(w.stations, func(s *station) bool { return s.device == name })
		switch {
		case i < 0:
			w.stations = append(w.stations, w.newStation(name, phone))
		case phone && !w.stations[i].phone && w.stations[i].free(): // it was named before it was plugged in
			w.stations[i] = w.newStation(name, phone)
		}
	}
	for _, s := range w.stations {
		s.mu.Lock()
		s.absent = !slices.Contains(offered, s.device)
		s.mu.Unlock()
	}
}

// gauge reads the batteries of the phones that are idle. The others tell theirs as they play.
func (w *worker) gauge(ctx context.Context) {
	var reading sync.WaitGroup
	defer reading.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.stations {
		if _, offered := s.show(); offered && s.phone && s.free() {
			reading.Go(func() { s.charged(android.Battery(ctx, s.device)) })
		}
	}
}

func (s *station) charged(percent *float64) {
	s.update(func(d *lab.Device) {
		if d.Battery = nil; percent != nil {
			d.Battery = new(int(*percent))
		}
	})
}

func (s *station) free() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.duty == nil
}

// review acts on the hub's list of runs. A free station calls take, which must not wait, with the oldest that it fits.
func (s *station) review(ctx context.Context, orders []lab.Order, take func(context.Context, lab.Order, *duty)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	find := func(run string) int { return slices.IndexFunc(orders, func(o lab.Order) bool { return o.Run == run }) }
	for run := range s.served {
		if find(run) < 0 {
			delete(s.served, run)
			delete(s.shown.Aside, run)
		}
	}
	if d := s.duty; d != nil {
		if i := find(d.run); i < 0 || orders[i].Ended == lab.Cancelled {
			d.stop()
		} else if orders[i].Ended != "" {
			d.spend()
		}
		return
	}
	i := slices.IndexFunc(orders, func(o lab.Order) bool {
		return o.Ended == "" && !s.served[o.Run] && o.Phones == s.phone && s.shown.Labels.Fit(o.Labels)
	})
	if i < 0 || s.absent {
		return
	}
	d := &duty{run: orders[i].Run, spent: make(chan struct{})}
	d.spend = sync.OnceFunc(func() { close(d.spent) })
	ctx, d.stop = context.WithCancel(ctx)
	s.duty = d
	take(ctx, orders[i], d)
}

// relieve frees the station. It takes the same run again only if again is set.
func (s *station) relieve(aside string, again bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.duty.stop()
	if s.served[s.duty.run] = !again; aside != "" {
		s.shown.Aside[s.duty.run] = aside
	}
	s.duty, s.shown.Run, s.shown.Lane, s.shown.Cycle, s.shown.Case = nil, "", "", 0, ""
}
