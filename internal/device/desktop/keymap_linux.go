package desktop

import (
	"context"
	"maps"
	"slices"
	"unicode"

	"github.com/jezek/xgb/xproto"
)

// Key symbols, as in X11/keysymdef.h.
const (
	noSymbol      xproto.Keysym = 0
	shiftKeysym   xproto.Keysym = 0xffe1
	unicodeKeysym xproto.Keysym = 0x01000000 // plus a code point beyond Latin-1
)

func keysymOfRune(r rune) xproto.Keysym {
	if r <= unicode.MaxLatin1 {
		return xproto.Keysym(r)
	}
	return unicodeKeysym + xproto.Keysym(r)
}

// A key is how to get a symbol from the keyboard.
type key struct {
	code  xproto.Keycode
	shift xproto.Keycode // to be held with it, unless zero
}

// findKeys returns keys for the symbols, from the first on. A symbol that the
// layout lacks is given to a spare key, and the list ends where those run out.
func (c *conn) findKeys(ctx context.Context, syms []xproto.Keysym, mayShift bool) ([]key, error) {
	setup := xproto.Setup(c.x)
	first, count := setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)
	keymap, err := await(ctx, c, xproto.GetKeyboardMapping(c.x, first, count).Reply)
	if err != nil {
		return nil, err
	}
	rows := slices.Collect(slices.Chunk(keymap.Keysyms, int(keymap.KeysymsPerKeycode)))
	// A change of layout has already taken back what was borrowed.
	maps.DeleteFunc(c.borrowed, func(code xproto.Keycode, sym xproto.Keysym) bool { return rows[code-first][0] != sym })

	var shift xproto.Keycode
	if i := slices.IndexFunc(rows, func(row []xproto.Keysym) bool { return row[0] == shiftKeysym }); i >= 0 && mayShift {
		shift = first + xproto.Keycode(i)
	}
	// From the top down, so that the main block of keys wins over the extra ones.
	known := map[xproto.Keysym]key{}
	var spare []xproto.Keycode
	for i, row := range slices.Backward(rows) {
		code := first + xproto.Keycode(i)
		if shift != 0 {
			known[row[1]] = key{code: code, shift: shift}
		}
		known[row[0]] = key{code: code}
		// Toolkits count keys from the first code, and take 0 for no key.
		if slices.Max(row) == noSymbol && code != first {
			spare = append(spare, code)
		}
	}

	var keys []key
	for _, sym := range syms {
		if _, ok := known[sym]; !ok {
			if len(spare) == 0 {
				break
			}
			known[sym] = key{code: spare[0]}
			c.borrowed[spare[0]] = sym
			c.setKey(spare[0], sym)
			spare = spare[1:]
		}
		keys = append(keys, known[sym])
	}
	return keys, nil
}

// setKey gives a key the symbol with and without Shift. Given once, a capital
// would be taken for the pair of its small letter and itself.
func (c *conn) setKey(code xproto.Keycode, sym xproto.Keysym) {
	xproto.ChangeKeyboardMapping(c.x, 1, code, 2, []xproto.Keysym{sym, sym})
}

// returnKeys makes the borrowed keys spare again.
func (c *conn) returnKeys() {
	for code := range c.borrowed {
		c.setKey(code, noSymbol)
	}
	clear(c.borrowed)
}

// tidy undoes what was done for a game that has ended.
func (c *conn) tidy(ctx context.Context) {
	c.returnKeys()
	c.flush(ctx)
}
