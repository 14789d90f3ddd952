package suite

import "testing"

func TestMask(t *testing.T) {
	s := newSecrets([]string{"A", "B", "C"}, []string{"a.b", `a.b"long`, ""})
	same(t, `*** *** /***/ "***" axb`, s.Mask(`a.b a.b"long /a\.b/ "a.b\"long" axb`))
	same(t, "a.b", Secrets{}.Mask("a.b"))
	if !s.Has("C") || s.Has("D") || (Secrets{}).Has("A") {
		t.Error("Has is wrong")
	}
}
