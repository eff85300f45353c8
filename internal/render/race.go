//go:build race

package render

// shadowed means that most of a worker's resident memory is the race detector's.
const shadowed = true
