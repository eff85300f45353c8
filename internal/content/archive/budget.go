package archive

import (
	"errors"
	"fmt"
	"io"
)

// A limitError is a limit of this package that a chart exceeds.
type limitError string

func (e limitError) Error() string { return string(e) }

var (
	errArchiveTooLarge = limitError(fmt.Sprintf("the archive is larger than the limit of %d MiB", MaxArchiveSize>>20))
	errTooLarge        = limitError(fmt.Sprintf("the files are larger than the limit of %d MiB in total", MaxExpandedSize>>20))
	errTooManyFiles    = limitError(fmt.Sprintf("there are more files and folders than the limit of %d", MaxFiles))
	errTooDeep         = limitError(fmt.Sprintf("subcharts are nested deeper than the limit of %d levels", MaxNesting))
	errPathTooLong     = limitError(fmt.Sprintf("a path is longer than the limit of %d bytes", MaxPathLength))
)

// tarOverhead is room for one entry's headers and padding.
const tarOverhead = 4 << 10

// A budget is what is left of the limits. A chart and its subcharts share one.
type budget struct {
	bytes   int64
	entries int
	// stream also covers what a tar holds besides files, where a bomb can hide as well.
	stream int64
}

func newBudget() *budget {
	return &budget{bytes: MaxExpandedSize, entries: MaxFiles, stream: MaxExpandedSize + MaxFiles*tarOverhead}
}

// spend accounts for one file or folder before it is read.
func (b *budget) spend(size int64) error {
	switch {
	case size > b.bytes:
		return errTooLarge
	case b.entries == 0:
		return errTooManyFiles
	}
	b.bytes -= size
	b.entries--
	return nil
}

// A boundedReader fails where io.LimitReader would feign an end.
type boundedReader struct {
	r    io.Reader
	left *int64
	err  limitError
}

func (b *boundedReader) Read(p []byte) (int, error) {
	n, err := b.r.Read(p)
	if *b.left -= int64(n); *b.left < 0 {
		return 0, b.err
	}
	return n, err
}

func isLimit(err error) bool {
	_, ok := errors.AsType[limitError](err)
	return ok
}
