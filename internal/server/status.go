package server

import (
	"errors"
	"fmt"
)

type statusError struct {
	code int
	error
}

func (e statusError) Unwrap() error { return e.error }

// WithStatus gives an error the HTTP status with which it is answered.
func WithStatus(code int, err error) error { return statusError{code, err} }

// Refuse is WithStatus for a new error.
func Refuse(code int, format string, args ...any) error {
	return WithStatus(code, fmt.Errorf(format, args...))
}

// StatusOf gives the status that an error was last given, or 0.
func StatusOf(err error) int {
	known, _ := errors.AsType[statusError](err)
	return known.code
}
