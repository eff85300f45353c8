package instance

import (
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
)

func TestLanes(t *testing.T) {
	var woken []string
	l := &lanes{wake: func(request ctrl.Request) { woken = append(woken, request.Name) }}
	request := func(name any) ctrl.Request {
		return ctrl.Request{NamespacedName: types.NamespacedName{Name: fmt.Sprint(name)}}
	}
	enter := func(name any, lane string, want bool) {
		t.Helper()
		if got := l.enter(request(name), lane); got != want {
			t.Fatalf("%v enters %q: %t, want %t", name, lane, got, want)
		}
	}
	for i := range clusterWidth {
		enter(i, "hung", true)
	}
	for _, name := range []string{"moved", "first", "first", "deleted", "last"} {
		enter(name, "hung", false)
	}
	enter("other", "well", true)
	enter("moved", "well", true)

	l.leave(request(0))
	enter("newcomer", "hung", false)
	enter("first", "hung", true)
	l.leave(request("first"))
	// One that is called and does not enter passes its seat on.
	l.leave(request("deleted"))
	enter("last", "well", true)
	if want := []string{"first", "deleted", "last", "newcomer"}; !slices.Equal(woken, want) {
		t.Errorf("woke %v, want %v", woken, want)
	}

	for seated := range l.seats {
		l.leave(seated)
	}
	if len(l.named) > 0 {
		t.Errorf("empty lanes are kept: %v", l.named)
	}
}
