package android

import (
	"slices"
	"testing"

	"midwatch/internal/device/android/adb"
)

func TestAPhoneWithTwoLinksIsNamedOnceByItsCable(t *testing.T) {
	entries := []adb.Entry{{Serial: "phone.test:5555"}, {Serial: "R58"}, {Serial: "adb-R58-x._adb-tls-connect._tcp"}, {Serial: "mute1"}, {Serial: "mute2"}}
	if got := distinct(entries, []string{"one", "one", "one", "", ""}); !slices.Equal(got, []string{"R58", "mute1", "mute2"}) {
		t.Errorf("got %q", got)
	}
}
