package cli

import (
	"strings"
	"testing"

	"midwatch/internal/lab"
	"midwatch/internal/lab/hub"
)

func TestLabStatusShowsDevicesAndTheQueueAndDropRemovesARun(t *testing.T) {
	t.Setenv(lab.TokenVariable, "sesame")
	h, err := hub.Start(t.Context(), hub.Config{Listen: "127.0.0.1:0", Dir: t.TempDir(), Token: "sesame"})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	conn, err := lab.Dial(t.Context(), lab.Access{URL: h.URL(), Token: "sesame"})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	order := lab.Order{Run: "night", Suite: "shop", Platform: "android", Labels: lab.Labels{"tier": "low"}}
	order.Plan.Cycles = 7
	if err := conn.Submit(t.Context(), order); err != nil {
		t.Fatal(err)
	}
	if err := conn.Announce(t.Context(), lab.Worker{Name: "rack", Devices: []lab.Device{
		{Name: "R58\x1b[2J\n", Battery: new(81), Run: "night", Cycle: 3, Case: "buy"},
		{Name: "old", Aside: map[string]string{"night": "it is gone\nplug it in"}},
	}}); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if code := Main([]string{"lab", "status", "--lab", h.URL()}, &out, &out); code != 0 || strings.Contains(out.String(), "\x1b") {
		t.Fatalf("exit %d: %q", code, out.String())
	}
	for _, want := range []string{"81% in cycle 3 of night, buy", "rack old - idle; set aside rack old is set aside from night: it is gone plug it in", "night shop android cycles: 7 7 0 tier=low"} {
		if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("no %q in:\n%s", want, out.String())
		}
	}

	for _, want := range []int{0, 2} {
		t.Setenv(lab.TokenVariable, "sesame")
		if code := Main([]string{"lab", "drop", "night", "--lab", h.URL()}, &out, &out); code != want {
			t.Errorf("exit %d, want %d: %s", code, want, out.String())
		}
	}
	if orders, err := conn.Orders(t.Context()); len(orders) > 0 || err != nil {
		t.Errorf("the hub still has %v; %v", orders, err)
	}
}
