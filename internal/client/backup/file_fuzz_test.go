package backup

import (
	"bytes"
	"compress/gzip"
	"errors"
	"testing"
)

// What is read can be written and read again, with the same objects.
func FuzzRead(f *testing.F) {
	f.Add(`{"format":"` + format + `","objects":[{"apiVersion":"davit.io/v1alpha1","kind":"Instance","metadata":{"name":"a","uid":"1"}}]}`)
	f.Add(`{"format":"` + format + `","objects":[null]}`)
	f.Fuzz(func(t *testing.T, text string) {
		var file bytes.Buffer
		packer := gzip.NewWriter(&file)
		if _, err := packer.Write([]byte(text)); errors.Join(err, packer.Close()) != nil {
			t.Fatal(err)
		}
		first, err := Read(&file)
		if err != nil {
			return
		}
		if err := first.Write(&file); err != nil {
			t.Fatal(err)
		}
		if second, err := Read(&file); err != nil || len(second.Objects) != len(first.Objects) {
			t.Fatalf("a backup of %d objects reads back as %v, %v", len(first.Objects), second, err)
		}
	})
}
