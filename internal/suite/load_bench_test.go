package suite

import (
	"fmt"
	"testing"
)

// BenchmarkLoadWithArguments has 5,000 cases and 2,000 images. Each case calls a
// routine with values of its own, so no check or routine is read only once.
func BenchmarkLoadWithArguments(b *testing.B) {
	content := files{"suite.yaml": `platforms: {pc: {desktop: {command: [./game]}, bridge: true}}
log: {rpc: '<- (?P<name>\w+)'}
gates: {load: {c1: 5s}}
routines:
  buy:
    args: [item, price]
    steps:
    - tap: ${item}
    - expect: {rpc: 'R${price}', with: 'gold=(?P<gold>\d+)', check: 'gold == before - ${price}'}
`}
	for i := range 2000 {
		content[fmt.Sprintf("images/t%d.png", i)] = noise(int64(i), 160, 48)
	}
	for i := range 5000 {
		content[fmt.Sprintf("cases/%02d.yaml", i/100)] += fmt.Sprintf(`- id: c%d
  title: Case %[1]d
  steps:
  - read: {widget: Hud/Gold, as: before}
  - do: {routine: buy, with: {item: t%d, price: %[1]d}}
  - key: back
  - expect: {log: 'closed %[1]d'}
`, i, i%2000)
	}
	dir := folder(b, content)
	for b.Loop() {
		s, err := Load(dir, Options{})
		if err != nil {
			b.Fatal(err)
		}
		s.Review()
	}
}
