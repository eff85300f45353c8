package secret

import (
	"fmt"
	"reflect"
	"time"
)

const (
	maxSteps = 500_000
	maxDepth = 100
	maxValue = 2 << 20
	// maxWork bounds the bytes that go into and come out of all calls, and so the memory that a template can hold.
	maxWork = 64 << 20
	// maxTime catches what the counts underrate. They are reached long before on an idle machine.
	maxTime = 5 * time.Second
	// itemSize is what a value counts for beside its text.
	itemSize = 16
)

const (
	errSteps  plainError = "it takes more than 500,000 steps; look for a loop that is too long"
	errWork   plainError = "it works through more than 64 MiB; look for a long loop or a costly call on a large value"
	errTime   plainError = "it runs for more than 5 seconds"
	errValue  plainError = "a value would be larger than 2 MiB"
	errDeep   plainError = "a value contains itself, or is nested more than 100 deep"
	errCalls  plainError = "templates call each other more than 100 deep"
	errNested plainError = "actions are nested more than 100 deep"
	errOutput plainError = "its output is larger than 1 MiB"
)

// A budget is what one run of a template has used.
type budget struct {
	steps, calls int
	work         float64 // a product of a tenant's numbers must not overflow
	deadline     time.Time
}

func newBudget() *budget { return &budget{deadline: time.Now().Add(maxTime)} }

func (b *budget) spend(steps int, work float64) error {
	b.steps, b.work = b.steps+steps, b.work+max(work, 0)
	switch {
	case b.steps > maxSteps:
		return errSteps
	case b.work > maxWork:
		return errWork
	case time.Now().After(b.deadline):
		return errTime
	}
	return nil
}

// admit pays for values. Each use pays anew, because set can grow a dict that others hold.
func (b *budget) admit(values ...reflect.Value) error {
	var m meter
	for _, v := range values {
		if err := m.add(v, 0); err != nil {
			return err
		}
	}
	return b.spend(0, float64(m))
}

// A meter adds up the size of values as if they were written out, so a shared part counts each time.
type meter int

func (m *meter) add(v reflect.Value, depth int) error {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	*m += meter(itemSize + 2*depth) // toPrettyJson indents by the depth
	switch v.Kind() {
	case reflect.String:
		*m += meter(v.Len())
	case reflect.Struct, reflect.Pointer:
		*m += meter(len(fmt.Sprint(v))) // a time or a version
	}
	switch {
	case depth > maxDepth:
		return errDeep
	case *m > maxValue:
		return errValue
	case v.Kind() != reflect.Map && v.Kind() != reflect.Slice:
		return nil
	}
	for key, item := range v.Seq2() {
		if key.Kind() == reflect.String {
			*m += meter(key.Len())
		}
		if err := m.add(item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// sizeOf measures a value that has been admitted.
func sizeOf(v reflect.Value) float64 {
	var m meter
	_ = m.add(v, 0)
	return float64(m)
}
