package textfile

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"strings"

	kyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// errSeparator takes the place of the reader's own, which repeats the rest of the line, be it a password.
var errSeparator = errors.New("text follows a document separator (---) on the same line")

// Documents yields those of a YAML stream as Kubernetes' reader cuts them, and ends after an error.
func Documents(stream string) iter.Seq2[string, error] {
	// The reader loses a last line that has no end and just fills its buffer.
	if stream != "" && !strings.HasSuffix(stream, "\n") {
		stream += "\n"
	}
	return func(yield func(string, error) bool) {
		reader := kyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(stream)))
		for {
			doc, err := reader.Read()
			if _, quotes := errors.AsType[kyaml.YAMLSyntaxError](err); quotes {
				err = errSeparator
			}
			if errors.Is(err, io.EOF) || !yield(string(doc), err) || err != nil {
				return
			}
		}
	}
}
