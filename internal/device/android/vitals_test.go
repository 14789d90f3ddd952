package android

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"midwatch/internal/device"
	"midwatch/internal/event"
)

var vitalsSamples = flag.String("vitals.samples", "", "a folder of real phones' output to parse as well")

// vitalsOf gives what a parser finds as text, or its error.
func vitalsOf(parse func(string, *event.Vitals) error, dump string) string {
	var v event.Vitals
	err := dumpFailure(dump)
	if err == nil {
		err = parse(dump, &v)
	}
	text, _ := json.Marshal(v)
	found := strings.Trim(regexp.MustCompile(`"\w+":null,?|"`).ReplaceAllString(string(text), ""), "{},")
	if err != nil {
		return found + "error: " + err.Error()
	}
	return found
}

// wantVitals checks a dump after each change to it. An error is matched by its start.
func wantVitals(t *testing.T, parse func(string, *event.Vitals) error, dump string, rows [][3]string) {
	t.Helper()
	for _, row := range rows {
		for _, ending := range []string{"\n", "\r\n"} {
			got := vitalsOf(parse, strings.ReplaceAll(strings.Replace(dump, row[0], row[1], 1), "\n", ending))
			if want := row[2]; got != want && (!strings.HasPrefix(want, "error") || !strings.HasPrefix(got, want)) {
				t.Errorf("with %q for %q:\n got %s\nwant %s", row[1], row[0], got, want)
			}
		}
	}
}

func TestBatteryDumps(t *testing.T) {
	const (
		counter = "  Charge counter: 2500000\n"
		rest    = "Plugged:true,Charging:charging,Celsius:31.4"
		whole   = "Percent:50,MAh:2500," + rest
		dump    = "Current Battery Service state:\n  AC powered: false\n  USB powered: true\n  Wireless powered: false\n" +
			"  Max charging current: 0\n" + counter + "  status: 2\n  present: true\n  level: 50\n  scale: 100\n  temperature: 314\n  technology: Li-ion\n"
	)
	wantVitals(t, parseBattery, dump, [][3]string{
		{"", "", whole},
		{"Current", "Current OPLUS Battery Service state:\n  level: 7\n  temperature: 900\n  status: 3\nCurrent", whole},
		{"Li-ion\n", "Li-ion\nBackUp\n  level: 3\n  Time of the last voltage change: +1s\n", whole},
		{counter, "  charge counter: 9000000\n  capacity level: 1\n" + counter, whole},
		{counter, "", "Percent:50," + rest},
		{"2500000", "0", "Percent:50," + rest},
		{"2500000", "4", "Percent:50," + rest},
		{"2500000", "-2500000", "Percent:50," + rest},
		{"2500000", "4274", "Percent:50,MAh:4274," + rest},
		{"level: 50", "level: 0", "Percent:0," + rest},
		{"level: 50\n  scale: 100", "level: 500\n  scale: 1000", whole},
		{"USB powered: true", "Dock powered: true", whole},
		{"USB powered: true", "USB powered: false", strings.Replace(whole, "true", "false", 1)},
		{"status: 2", "status: 4", strings.Replace(whole, ":charging", ":not_charging", 1)},
		{"status: 2", "status: 1", "Percent:50,MAh:2500,Plugged:true,Celsius:31.4"},
		{"314", "0", "Percent:50,MAh:2500,Plugged:true,Charging:charging"},
		{"  AC", "  (UPDATES STOPPED -- use 'reset' to restart)\n  AC", "error: its values are frozen"},
		{"present: true", "present: false", "error: the device has none"},
		{"scale: 100", "scale: 0", "error: `dumpsys battery` gave no level"},
		{"level: 50", "level: NaN", "error: `dumpsys battery` gave no level"},
		{"Li-ion\n", "\n*** SERVICE 'battery' DUMP TIMEOUT (10000ms) EXPIRED ***\n", "error: dumpsys said"},
		{dump, "Can't find service: battery\n", "error: dumpsys said"},
	})
}

func TestThermalDumps(t *testing.T) {
	wantVitals(t, parseThermal, `IsStatusOverride: false
Thermal Status: 2
Cached temperatures:
	Temperature{mValue=66.0, mType=2, mName=cell, mStatus=0}
HAL Ready: true
Current temperatures from HAL:
	Temperature{mValue=81.5, mType=0, mName=big, mStatus=0}
	Temperature{mValue=36.5, mType=2, mName=cell, mStatus=0}
Current cooling devices from HAL:
	CoolingDevice{mValue=3, mType=2, mName=cpu}
`, [][3]string{
		{"", "", "Celsius:36.5,Thermal:2"},
		{"36.5", "NaN", "Thermal:2"},
		{"36.5", "0.0", "Thermal:2"},
		{"Ready: true", "Ready: false", "error: the phone's thermal service has no sensors"},
		{"Override: false", "Override: true", "error: it is faked"},
		{"Status: 2", "Status: 7", "error"},
	})
}

func TestMemoryDumps(t *testing.T) {
	const dump = "** MEMINFO in pid 7 [a.b] **\n  Native Heap   900   800\n        TOTAL   2000   1500   40\n App Summary\n   TOTAL:   2000   TOTAL SWAP PSS:   9\n"
	wantVitals(t, parseMemory, dump, [][3]string{
		{"", "", "Memory:2048000"},
		{"TOTAL:   2000", "TOTAL PSS:   2000   TOTAL RSS:   3100", "Memory:2048000"},
		{dump, dump + dump, "Memory:4096000"},
		{dump, "No process found for: a.b\n", "error: its process had ended"},
		{dump, "", "error"},
	})
}

func TestStorageTables(t *testing.T) {
	wantVitals(t, parseStorage, "Filesystem     1K-blocks  Used Available Use% Mounted on\n/dev/block/dm-9 9000 6000 3000 67% /data\n", [][3]string{
		{"", "", "Storage:3072000"},
		{"dm-9 ", "by-name/userdata\n   ", "Storage:3072000"},
		{"3000 67%", "0 100%", "Storage:0"},
		{"1K-blocks", "512-blocks", "error"},
		{"3000", "2.9M", "error"},
	})
}

func TestTheGamesLayerIsFound(t *testing.T) {
	const others = "Background for SurfaceView[a.b/a.Main]#3\nSurfaceView[a.bc/a.Main](BLAST)#9\nActivityRecord{1f u0 a.b/a.Main t8}#4\na.b/a.Main#2\n"
	for list, want := range map[string][]string{
		"":                           {"a.b/a.Main#2"},
		"SurfaceView - a.b/a.Main#0": {"SurfaceView - a.b/a.Main#0"},
		"SurfaceView[a.b/a.Main](BLAST)#6\r\nSurfaceView[a.b/a.Main]#5":               {"SurfaceView[a.b/a.Main](BLAST)#6", "SurfaceView[a.b/a.Main]#5"},
		"RequestedLayerState{3fa SurfaceView[a.b/a.Main](BLAST)#6 parentId=5 z=-2}\n": {"3fa SurfaceView[a.b/a.Main](BLAST)#6"},
	} {
		if got := parseLayers(others+list, "a.b"); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", list, got, want)
		}
	}
}

func TestFrameLatencies(t *testing.T) {
	const pending = "9223372036854775807"
	for table, want := range map[string]string{
		"16666666\n":          "[]",
		"16666666\n0\t0\t0\n": "[]",
		"16666666\n0\t0\t0\n1\t1000\t2\n" + pending + "\t3000\t" + pending + "\n5\t8000\t6\n7\t" + pending + "\t8\n\n": "[2µs 5µs]",
	} {
		if got := fmt.Sprint(framesAfter(parseLatency(table), 0)); got != want {
			t.Errorf("%q: got %s, want %s", table, got, want)
		}
	}
}

func TestNoFrameIsToldTwice(t *testing.T) {
	shown := []device.FrameMark{1000, 3000, 8000}
	for after, want := range map[device.FrameMark]string{500: "[2µs 5µs]", 3000: "[5µs]", 8000: "[]", 9000: "[2µs 5µs]"} {
		if got := fmt.Sprint(framesAfter(shown, after)); got != want {
			t.Errorf("after %d: got %s, want %s", after, got, want)
		}
	}
}

func TestVitalsOfRealPhones(t *testing.T) {
	if *vitalsSamples == "" {
		t.Skip("name their folder with -vitals.samples")
	}
	for name, want := range map[string]string{
		"battery-old-no-counter":    "Percent:44,Plugged:true,Charging:charging,Celsius:28",
		"meminfo-android4.4":        fmt.Sprint("Memory:", 44563<<10),
		"meminfo-android6":          fmt.Sprint("Memory:", 145991<<10),
		"meminfo-huawei-swappss":    fmt.Sprint("Memory:", 10856<<10),
		"sf-latency-3rows":          "[16.954612ms 16.954612ms]",
		"sf-latency-honor9-pending": "[16.659375ms 16.659375ms]",
		"sf-latency-pixel2-zeros":   "[]",
	} {
		dump, err := os.ReadFile(filepath.Join(*vitalsSamples, name+".txt"))
		got := map[byte]string{
			'b': vitalsOf(parseBattery, string(dump)), 'm': vitalsOf(parseMemory, string(dump)), 's': fmt.Sprint(framesAfter(parseLatency(string(dump)), 0)),
		}[name[0]]
		if err != nil || got != want {
			t.Errorf("%s: got %s (%v), want %s", name, got, err, want)
		}
	}
}
