package textfile_test

import (
	"strings"
	"testing"

	"github.com/davit-io/davit/internal/textfile"
)

func TestTextAfterASeparatorIsRefusedAndNotQuoted(t *testing.T) {
	var last error
	for _, last = range textfile.Documents("a: 1\n--- password: hunter2\n") {
		continue
	}
	if last == nil || strings.Contains(last.Error(), "hunter2") {
		t.Errorf("the error is %v, want one that leaves the text out", last)
	}
}
