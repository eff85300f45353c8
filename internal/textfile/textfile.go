// Package textfile is what comes before any parser of a user's file: its encoding, its YAML documents, and a bound on their aliases.
package textfile

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file that starts with a byte-order mark into UTF-8 without
// one, and returns any other file as it is.
func Decode[Text string | []byte](file Text) Text {
	// The decoder replaces what it cannot read, and does not fail.
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(file))
	return Text(text)
}
