package keysym_test

import (
	"testing"

	"github.com/jezek/xgb/xproto"

	"midwatch/internal/device"
	"midwatch/internal/device/keysym"
)

func TestEveryKeyHasASymbol(t *testing.T) {
	table := keysym.Keys()
	for _, key := range device.Keys() {
		if table[key] == 0 {
			t.Errorf("%s has no symbol", key)
		}
	}
	if len(table) != len(device.Keys()) {
		t.Errorf("%d symbols for %d keys", len(table), len(device.Keys()))
	}
}

func TestRune(t *testing.T) {
	// No symbol, Return, Shift and a media key type nothing.
	for sym, want := range map[xproto.Keysym]rune{' ': ' ', 0xdf: 'ß', 0x010052c7: '勇', 0: 0, 0xff0d: 0, 0xffe1: 0, 0x1008ff14: 0} {
		if got, ok := keysym.Rune(sym); ok != (want != 0) || ok && got != want {
			t.Errorf("Rune(%#x) = %q, %v", sym, got, ok)
		}
	}
}
