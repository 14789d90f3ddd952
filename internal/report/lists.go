package report

import "slices"

// each maps a list. An empty one stays a list in JSON, and not null.
func each[A, B any](list []A, f func(A) B) []B {
	out := make([]B, len(list))
	for i, a := range list {
		out[i] = f(a)
	}
	return out
}

func split[T any](list []T, test func(T) bool) (yes, no []T) {
	for _, item := range list {
		if test(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return yes, no
}

func distinct(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}

// capped is the start of a list, and how many were left out.
type capped[T any] struct {
	Shown []T
	More  int
}

func capAt[T any](list []T, most int) capped[T] {
	return capped[T]{list[:min(len(list), most)], max(0, len(list)-most)}
}
