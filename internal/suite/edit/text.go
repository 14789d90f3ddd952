package edit

import "go.yaml.in/yaml/v4"

// Flow writes a value on one line, for a file that is made from text.
func Flow(n *yaml.Node) string { return flow(n) }

// StartWith gives a file that does not exist its whole text.
func (f *File) StartWith(text string) (err error) {
	if f.Root, err = parse(text); err == nil {
		f.insert(0, text)
	}
	return err
}
