package suite

import "maps"

// Targets returns the targets that are declared or used, by name.
func (s *Suite) Targets() map[string]*Target { return maps.Clone(s.written.targets) }

// SecretValues returns the secrets by name, so that a text which holds one can be written with ${NAME}.
func (s *Suite) SecretValues() map[string]string {
	values := map[string]string{}
	for _, name := range s.Secrets.names {
		if value, _ := s.written.lookup(name); value != "" {
			values[name] = value
		}
	}
	return values
}
