//go:build !race

package render

const shadowed = false
