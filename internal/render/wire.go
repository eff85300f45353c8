package render

import (
	"encoding/binary"
	"io"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

// A worker writes greeting, and then the two sides exchange frames: a length
// and that much CBOR. Unlike JSON, CBOR carries bytes as they are and keeps an
// int64 apart from a float64.
const greeting = "davit render worker\n"

// An order goes to a worker: a request, or the answer to its question.
type order struct {
	Request *Request
	// SameChart means that the request's chart is that of the one before.
	SameChart bool
	// Answer is JSON, so that its numbers get the types that a Kubernetes
	// client gives them, whatever the Lookup used.
	Answer []byte
	// LookupFailed ends the render. The cause stays with the pool.
	LookupFailed bool
}

// A report comes from a worker, with one field set.
type report struct {
	Question *question
	Result   *Result
	Error    *Error
}

type question struct {
	APIVersion, Kind, Namespace, Name string
}

// The options are constant and valid, so neither call fails.
var (
	encoding, _ = cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode()
	decoding, _ = cbor.DecOptions{
		DefaultMapType:   reflect.TypeFor[map[string]any](),
		IntDec:           cbor.IntDecConvertSignedOrFail,
		UTF8:             cbor.UTF8DecodeInvalid,
		MaxNestedLevels:  math.MaxUint16,
		MaxArrayElements: math.MaxInt32,
		MaxMapPairs:      math.MaxInt32,
	}.DecMode()
)

func writeFrame(w io.Writer, message any) error {
	data, err := encoding.Marshal(message)
	if err != nil {
		return err
	}
	if err := binary.Write(w, binary.BigEndian, uint32(len(data))); err != nil {
		return err
	}
	_, err = w.Write(data)
	return err
}

func readFrame(r io.Reader, message any) error {
	var size uint32
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return err
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(r, data); err != nil {
		return err
	}
	return decoding.Unmarshal(data, message)
}
