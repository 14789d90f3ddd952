package suite

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Platform returns the platform of that name, or the first for "".
func (s *Suite) Platform(name string) (Platform, error) {
	var names []string
	for _, p := range s.Platforms {
		if name == "" || p.Name == norm.NFC.String(name) {
			return p, nil
		}
		names = append(names, strconv.Quote(p.Name))
	}
	return Platform{}, fmt.Errorf("the suite has no platform %q; choose from %s", name, strings.Join(names, ", "))
}

// Select returns the cases that have one of the ids or tags, or all if neither
// is given, in the suite's order. A case without At brings along the cases that
// it follows on from. An id or a tag that matches no case is an error.
func (s *Suite) Select(ids, tags []string) ([]*Case, error) {
	byID, byTag := map[string][]int{}, map[string][]int{}
	chosen := make([]bool, len(s.Cases))
	for i, c := range s.Cases {
		chosen[i] = len(ids)+len(tags) == 0
		byID[c.ID] = []int{i}
		for _, tag := range c.Tags {
			byTag[tag] = append(byTag[tag], i)
		}
	}
	if err := errors.Join(choose(chosen, "id", ids, byID), choose(chosen, "tag", tags, byTag)); err != nil {
		return nil, err
	}
	var followed bool // by a chosen case
	for i := len(s.Cases) - 1; i >= 0; i-- {
		if c := s.Cases[i]; c.runs() {
			chosen[i] = chosen[i] || followed
			followed = chosen[i] && c.At == nil || followed && c.sometimes()
		}
	}
	var cases []*Case
	for i, c := range s.Cases {
		if chosen[i] {
			cases = append(cases, c)
		}
	}
	return cases, nil
}

// Chains cuts cases into the shortest runs that need nothing from the cases before them.
func Chains(cases []*Case) (chains [][]*Case) {
	var followed bool
	end := len(cases)
	for i, c := range slices.Backward(cases) {
		if !c.runs() {
			continue
		}
		if followed = c.At == nil || followed && c.sometimes(); !followed {
			chains, end = append(chains, cases[i:end]), i
		}
	}
	if slices.ContainsFunc(cases[:end], (*Case).runs) || len(chains) == 0 {
		chains = append(chains, cases[:end])
	} else { // those that never run are no chain by themselves
		chains[len(chains)-1] = cases[:end+len(chains[len(chains)-1])]
	}
	slices.Reverse(chains)
	return chains
}

func choose(chosen []bool, what string, names []string, index map[string][]int) error {
	var errs []error
	for _, name := range names {
		name = norm.NFC.String(name)
		for _, i := range index[name] {
			chosen[i] = true
		}
		if len(index[name]) > 0 {
			continue
		}
		advice := "the suite has no " + what + "s"
		if best, _ := nearest(name, maps.Keys(index)); best != "" {
			advice = fmt.Sprintf("the nearest is %q", best)
		}
		errs = append(errs, fmt.Errorf("no case has the %s %q; %s", what, name, advice))
	}
	return errors.Join(errs...)
}
