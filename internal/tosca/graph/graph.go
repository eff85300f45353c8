// Package graph orders names by what they come after.
package graph

import (
	"slices"
	"strings"
)

// A Cycle is names that each come after the next. The last repeats the first.
type Cycle []string

func (c Cycle) String() string {
	const most = 12
	if len(c) > most {
		c = slices.Concat(c[:most-2], Cycle{"..."}, c[len(c)-1:])
	}
	return strings.Join(c, " -> ")
}

// Sort puts each name behind those that it comes after, and otherwise keeps the order given.
func Sort(names []string, after func(string) []string) ([]string, Cycle) {
	const open, done = 1, 2
	marks := make(map[string]int, len(names))
	sorted := make([]string, 0, len(names))
	var trail []string
	var visit func(string) Cycle
	visit = func(name string) Cycle {
		switch marks[name] {
		case done:
			return nil
		case open:
			return append(trail[slices.Index(trail, name):], name)
		}
		marks[name], trail = open, append(trail, name)
		for _, earlier := range after(name) {
			if cycle := visit(earlier); cycle != nil {
				return cycle
			}
		}
		marks[name], trail = done, trail[:len(trail)-1]
		sorted = append(sorted, name)
		return nil
	}
	for _, name := range names {
		if cycle := visit(name); cycle != nil {
			return nil, cycle
		}
	}
	return sorted, nil
}
