package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

const (
	beforeLabel, afterLabel = "before", "after"

	// exactLines is as many differing lines as udiff follows. Past that it shows
	// all that lies between as replaced, which makes a CRD's upgrade unreadable.
	exactLines = 100
)

func unified(before, after string) string {
	edits := appendEdits(nil, slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after)), 0)
	// This fails only on edits that overlap or lie outside the text, and appendEdits makes none.
	text, _ := udiff.ToUnified(beforeLabel, afterLabel, before, edits, udiff.DefaultContextLines)
	return text
}

// appendEdits splits long texts at lines that they share, and leaves the stretches between to udiff.
// offset is the place of before in the whole text.
func appendEdits(edits []udiff.Edit, before, after []string, offset int) []udiff.Edit {
	var shared []anchor
	if len(before)+len(after) > exactLines {
		shared = anchors(before, after)
	}
	if len(shared) == 0 {
		if slices.Equal(before, after) {
			return edits
		}
		for _, edit := range udiff.Lines(strings.Join(before, ""), strings.Join(after, "")) {
			edits = append(edits, udiff.Edit{Start: offset + edit.Start, End: offset + edit.End, New: edit.New})
		}
		return edits
	}
	var from anchor
	for _, to := range shared {
		edits = appendEdits(edits, before[from.before:to.before], after[from.after:to.after], offset)
		for _, line := range before[from.before : to.before+1] {
			offset += len(line)
		}
		from = anchor{to.before + 1, to.after + 1}
	}
	return appendEdits(edits, before[from.before:], after[from.after:], offset)
}

// An anchor is the number of one line on both sides.
type anchor struct{ before, after int }

// anchors gives the longest run of lines that each side has exactly once, in the same order.
func anchors(before, after []string) []anchor {
	inBefore, inAfter := uniqueLines(before), uniqueLines(after)
	type run struct {
		last anchor
		rest *run
	}
	var best []*run // best[n] is the run of n+1 lines that ends earliest
	for i, line := range before {
		j, found := inAfter[line]
		if !found || j < 0 || inBefore[line] < 0 {
			continue
		}
		n, _ := slices.BinarySearchFunc(best, j, func(r *run, j int) int { return cmp.Compare(r.last.after, j) })
		if n == len(best) {
			best = append(best, nil)
		}
		best[n] = &run{last: anchor{i, j}}
		if n > 0 {
			best[n].rest = best[n-1]
		}
	}
	if len(best) == 0 {
		return nil
	}
	var longest []anchor
	for r := best[len(best)-1]; r != nil; r = r.rest {
		longest = append(longest, r.last)
	}
	slices.Reverse(longest)
	return longest
}

// uniqueLines maps each line to its number, or to -1 if it is repeated.
func uniqueLines(lines []string) map[string]int {
	numbers := make(map[string]int, len(lines))
	for i, line := range lines {
		if _, repeated := numbers[line]; repeated {
			i = -1
		}
		numbers[line] = i
	}
	return numbers
}
