package report

import "testing"

func TestNamesAreSetAsCodeAndTheRestStaysText(t *testing.T) {
	for text, want := range map[string]string{
		"see `midwatch diagnose`":     "see <code>midwatch diagnose</code>",
		"“no `<b>`”; raise `stall`.":  "“no `&lt;b&gt;`”; raise <code>stall</code>.",
		"`</code><script>` and one `": "<code>&lt;/code&gt;&lt;script&gt;</code> and one `",
	} {
		if got := string(said(text)); got != want {
			t.Errorf("%s gave %s", text, got)
		}
	}
}
