package offer_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"midwatch/internal/event"
	"midwatch/internal/gamelog"
	"midwatch/internal/studio/offer"
	"midwatch/internal/suite"
)

var patterns = gamelog.Rules{
	RPC:    regexp.MustCompile(`<- (?P<name>\w+)`),
	State:  regexp.MustCompile(`state \w+ -> (?P<name>\w+)`),
	Ignore: []*regexp.Regexp{regexp.MustCompile(`assets: `)},
}

// play feeds a log from a launch on. An item is "tap", a time that passes, or a
// line. It returns the mark of the last tap.
func play(rules gamelog.Rules, script ...string) (*offer.Log, event.Mark) {
	log, mark, now := offer.New(rules), event.Mark(1), time.Unix(0, 0)
	log.Launch(mark, now)
	for _, item := range script {
		if d, err := time.ParseDuration(item); err == nil {
			now = now.Add(d)
		} else if item == "tap" {
			mark++
			log.Input(mark, now)
		} else {
			log.Add(event.Line{Text: item, Shown: strings.ReplaceAll(item, "hunter2", "***"), At: now, Mark: mark})
		}
	}
	return log, mark
}

func texts(offers []offer.Offer) (all []string) {
	for _, o := range offers {
		all = append(all, o.Text)
	}
	return all
}

func TestOffers(t *testing.T) {
	for name, c := range map[string]struct{ script, want []string }{
		"an RPC, then a state, then the rest": {
			[]string{"tap", "door creaks", "state Hall -> Shop", "<- Buy ok=true gold=12"},
			[]string{`rpc Buy with /ok=true gold=[-\d.]+/`, `rpc Buy with /\bok=true\b/`, "state Shop", "log /^door creaks$/"}},
		"idle before":                     {[]string{"tick 1", "3s", "tick 2", "tap", "tick 3"}, nil},
		"idle afterwards":                 {[]string{"tap", "<- Ping", "1s", "<- Ping"}, nil},
		"idle among quick taps":           {[]string{"tap", "200ms", "sync", "300ms", "tap", "700ms", "sync", "900ms", "tap", "100ms", "sync"}, nil},
		"taps on a beat":                  {[]string{"tap", "<- Mine", "1s", "tap", "<- Mine", "1s", "tap", "<- Mine"}, []string{"rpc Mine"}},
		"the first heartbeat":             {[]string{"tap", "<- Heartbeat"}, nil},
		"seldom idle":                     {[]string{"tap", "20s", "autosave 1", "tap", "autosave 2"}, nil},
		"idle much later, in other words": {[]string{"tap", "save: 0a1b2c3d.sav", "60s", "save: autosave0.sav"}, nil},
		"what the launch wrote is last": {
			[]string{"new map", "1s", "tap", "new map", "debug: ready"}, []string{"log /^debug: ready$/", "log /^new map$/"}},
		"idle with a counter in a name": {
			[]string{"tap", "wrote slot0", "3s", "wrote slot1", "3s", "wrote slot2", "3s", "wrote slot3", "3s", "wrote slot4"}, nil},
		"a timer's line is last": {
			[]string{"tap", "autosave done", "door creaks"}, []string{"log /^door creaks$/", "log /^autosave done$/"}},
		"idle under many names": {
			[]string{"tap", "5s", "Ann walks home", "Bob walks home", "Cy walks home", "tap", "Di walks home"}, nil},
		"ignored, troubled or in a stack": {
			[]string{"tap", "assets: <- Atlas", "[warning] <- Slow", "ERROR: no sound", "NullReferenceException: x", "UnityEngine.Debug:Log (object)"}, nil},
		"what the launch wrote once": {[]string{"5s", "state Boot -> Hall", "tap", "state Shop -> Hall"}, []string{"state Hall"}},
		"the same input twice":       {[]string{"tap", "<- Mine", "3s", "tap", "<- Mine"}, []string{"rpc Mine"}},
		"the echo of an input is last": {
			[]string{"tap", "mouse down at 3, 4", "door creaks"}, []string{"log /^door creaks$/", `log /^mouse down at [-\d.:,/ ]+$/`}},
		"a traced scope is last": {
			[]string{"tap", "{ BEGIN: command", "undone"}, []string{"log /^undone$/", `log /^\{ BEGIN: command$/`}},
		"a secret":           {[]string{"tap", "signed in as hunter2"}, []string{"log /^signed in as .+$/"}},
		"a secret as a name": {[]string{"tap", "net <- hunter2"}, []string{"log /^net <- .+$/"}},
		"no words":           {[]string{"tap", "12:00:01 17", "-----", "hunter2"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			log, mark := play(patterns, c.script...)
			if got := texts(log.Offers(mark)); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestALateLineIsOfferedWithANote(t *testing.T) {
	log, mark := play(patterns, "tap", "6s", "state Hall -> World")
	if got := log.Offers(mark); len(got) != 1 || !strings.Contains(got[0].Note, "6 s after") {
		t.Errorf("got %+v", got)
	}
}

func TestNewRulesApplyToOldLines(t *testing.T) {
	log, mark := play(gamelog.Rules{}, "<- Ping", "3s", "<- Ping", "tap", "<- Ping", "<- Buy")
	log.SetRules(patterns)
	if got := texts(log.Offers(mark)); !slices.Equal(got, []string{"rpc Buy"}) {
		t.Errorf("got %q", got)
	}
}

func TestValuesAreGeneralisedAndMeaningIsKept(t *testing.T) {
	long := "reply " + strings.Repeat("field ", 60)
	for _, c := range []struct{ line, same, other string }{
		{"12:00:01.5 saved", "23:59:59.25 saved", "12:00:01.5 not saved"},
		{"saved", "saved", "saved nothing"},
		{"[2023.02.14-11.48.45:034][853]LogLoad: map Town", "[2024.12.01-01.00.00:001][  7]LogLoad: map Town", "[2023.02.14-11.48.45:034][853]LogLoad: map Cave"},
		{"Mon Jan 4 9:00:00 PM door open", "Tue Feb 16 10:00:00 AM door open", "Mon Jan 4 9:00:00 PM door shut"},
		{"buy code=0 id=17 at 1.5", "buy code=0 id=9000 at -3", "buy code=7 id=17 at 1.5"},
		{`{"op":"buy","status":200}`, `{"op":"buy","status":200}`, `{"op":"buy","status":500}`},
		{"joined 3f2b8c1a-aaaa-4bcd-9e0f-0123456789ab", "joined deadbeef-1234-4bcd-9e0f-abcdefabcdef", "left 3f2b8c1a-aaaa-4bcd-9e0f-0123456789ab"},
		{"[2027-01-06 06:12:00] cmd: 00071204; 12; 00 (CmdPause)", "[2027-01-07 00:00:09] cmd: 000ade1f; 3c; 00 (CmdPause)", "[2027-01-06 06:12:00] cmd: 00071204; 12; 00 (CmdSell)"},
		{"load: /tmp/run-1/saves/a.sav", "load: /var/x/b/saves/a.sav", "load: /tmp/run-1/saves/b.sav"},
		{"loaded res://shop.tscn", "loaded res://shop.tscn", "loaded res://bag.tscn"},
		{"Level2 spawns Enemy_12", "Level2 spawns Enemy_7", "Level3 spawns Enemy_12"},
		{"购买成功 金币=12", "购买成功 金币=7", "购买失败 金币=12"},
		{long + "ok=true", long + "more ok=true", long + "ok=false"},
		{"ok=true <- Buy item=gem", "ok=true <- Buy item=gem", "ok=false <- Buy item=gem"},
	} {
		o, err := offer.New(patterns).Pick(c.line)
		takes := func(text string) bool { return o.Anchor.Matches(patterns.Classify(event.Line{Text: text})) }
		if err != nil || !takes(c.same) || takes(c.other) {
			t.Errorf("%s gave %s, %v", c.line, o.Text, err)
		}
	}
}

func TestPickRefusesWhatProvesNothing(t *testing.T) {
	log, _ := play(patterns, "tick 1", "3s", "tick 2", "3s", "tick 3", "3s", "tick 4")
	for line, want := range map[string]string{"tick 9": "left alone", "assets: ready": "log.ignore", "17": "no words"} {
		if _, err := log.Pick(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestOffersMatchTheirLineAndNoIdleOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"buy", "Shop", " ", " ", "  ", "<- ", "=", "12", "-3.5", "0x1f", "/a/b/", "[", "]", "(", "*", "\\", "${X}", "é", "\xff", "hunter2", "code=", ":", "\t"}
	line := func() (text string) {
		for range 1 + random.IntN(8) {
			text += parts[random.IntN(len(parts))]
		}
		return text + "z"
	}
	offered := 0
	for range 2000 {
		idle, own := line(), line()
		log, mark := play(patterns, idle, "3s", idle, "tap", idle, own)
		for _, o := range log.Offers(mark) {
			offered++
			takes := func(text string) bool { return o.Anchor.Matches(patterns.Classify(event.Line{Text: text})) }
			if !takes(own) || takes(idle) || takes("") || strings.Contains(o.Text+o.Line, "hunter2") || strings.Contains(o.Text, `\*\*\*`) || strings.Contains(o.Text, "${") {
				t.Fatalf("own %q, idle %q: %s", own, idle, o.Text)
			}
		}
	}
	if offered < 1000 {
		t.Errorf("only %d offers", offered)
	}
}

func TestCommonKeepsWhatBothLaunchesWrite(t *testing.T) {
	first := []event.Line{{Text: "tip: be kind"}, {Text: "WARNING: no sound"}, {Text: "ready in 12 ms"}}
	second := []event.Line{{Text: "tip: be bold"}, {Text: "WARNING: no sound"}, {Text: "ready in 340 ms"}}
	if got := texts(offer.Common(gamelog.Rules{}, first, second)); !slices.Equal(got, []string{`log /^ready in [-\d.]+ ms$/`}) {
		t.Errorf("got %q", got)
	}
}

func TestCommonPrefersTheEndOfALaunchToItsBanner(t *testing.T) {
	launch := []event.Line{{Text: "Quest, by us"}, {Text: "ready"}, {Text: "20270107 21:00:08 error audio: no track"}}
	if got := texts(offer.Common(gamelog.Rules{}, launch, launch)); !slices.Equal(got, []string{"log /^ready$/", "log /^Quest, by us$/"}) {
		t.Errorf("got %q", got)
	}
}

func TestSharedNamesTheNeighbour(t *testing.T) {
	buy, sell := suite.Anchor{Kind: event.RPCProof, Name: "Buy"}, suite.Anchor{Kind: event.RPCProof, Name: "Sell"}
	before := &suite.Case{ID: "buy-gem", Steps: []suite.Step{{Action: suite.Expect{Anchor: buy}}}}
	if got := offer.Shared(buy, []suite.Anchor{sell}, nil, before); !strings.Contains(got, "buy-gem") {
		t.Errorf("beside a case: %q", got)
	}
	if got := offer.Shared(sell, []suite.Anchor{sell}); !strings.Contains(got, "step") {
		t.Errorf("beside a step: %q", got)
	}
	if got := offer.Shared(sell, []suite.Anchor{buy}, before); got != "" {
		t.Errorf("alone: %q", got)
	}
}

func TestPattern(t *testing.T) {
	for want, picked := range map[string][]string{
		`net: <- (?P<name>\w+)`:                 {"00:01.150 [info] net: <- Login ok=true"},
		`<- (?P<name>\w+)`:                      {"net: <- Login ok=true", "shop <- Sell ok=true item=gem"},
		`state \w+ -> (?P<name>\w+)`:            {"00:01.150 [info] ui: state Lobby -> Mail", "00:02.000 [info] ui: state World -> Bag"},
		`Received response: (?P<name>\w+)`:      {"[Net] Received response: BuyItem (12 ms)"},
		`from \w+ to (?P<name>\w+)`:             {"[ 12]LogGameMode: Display: Match State Changed from WaitingToStart to InProgress"},
		`recv cmd=(?P<name>\w+)`:                {"[Net] recv cmd=1203 len=44"},
		`Loaded scene '(?P<name>\w+)`:           {"Loaded scene 'shop'"},
		`收到消息: (?P<name>\w+)`:                   {"收到消息: LoginRsp"},
		`token=.+ recv (?P<name>\w+)`:           {"token=*** recv Login"},
		`cmd: [\w.-]+; [\w.-]+ \((?P<name>\w+)`: {"cmd: 000a1204; 00 (CmdPause)", "cmd: 000a1207; 01 (CmdBuild)"},
	} {
		if got, err := offer.Pattern(picked, nil); err != nil || got.String() != want {
			t.Errorf("%q: got %v, %v; want %s", picked, got, err, want)
		}
	}
	for _, picked := range [][]string{nil, {"Login"}, {"recv Login", "door creaks"}} {
		if got, err := offer.Pattern(picked, nil); err == nil {
			t.Errorf("%q: got %s", picked, got)
		}
	}
}

func BenchmarkAdd(b *testing.B) {
	log, mark := play(patterns, "tap")
	for i := 0; b.Loop(); i++ {
		log.Add(event.Line{Text: fmt.Sprintf("12:00:01.%03d [debug] world: entity Enemy_%d moved to 12.5, %d in zone harbour", i%1000, i, i), Mark: mark})
	}
}

// The log is full of kinds, as after a flood of lines with names in them.
func BenchmarkOffers(b *testing.B) {
	name := func(i int) string { return strings.Map(func(r rune) rune { return r - '0' + 'g' }, fmt.Sprint(i)) }
	script := []string{"tap", "5s"}
	for i := range 20000 {
		if script = append(script, "world: "+name(i)+" meets "+name(i+1)+" in the harbour"); i == 19000 {
			script = append(script, "tap")
		}
	}
	log, mark := play(patterns, script...)
	for b.Loop() {
		log.Offers(mark)
	}
}
