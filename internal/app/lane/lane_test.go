package lane

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
)

const width = 8

func TestLanes(t *testing.T) {
	var woken []string
	l := &Lanes{wake: func(request ctrl.Request) { woken = append(woken, request.Name) }}
	request := func(name any) ctrl.Request {
		return ctrl.Request{NamespacedName: types.NamespacedName{Name: fmt.Sprint(name)}}
	}
	enter := func(name any, lane string, want bool) {
		t.Helper()
		if got := l.Enter(request(name), lane, width); got != want {
			t.Fatalf("%v enters %q: %t, want %t", name, lane, got, want)
		}
	}
	for i := range width {
		enter(i, "hung", true)
	}
	for _, name := range []string{"moved", "first", "first", "deleted", "last"} {
		enter(name, "hung", false)
	}
	enter("other", "well", true)
	enter("moved", "well", true)

	l.Leave(request(0))
	enter("newcomer", "hung", false)
	enter("first", "hung", true)
	l.Leave(request("first"))
	// One that is called and does not enter passes its seat on.
	l.Leave(request("deleted"))
	enter("last", "well", true)
	if want := []string{"first", "deleted", "last", "newcomer"}; !slices.Equal(woken, want) {
		t.Errorf("woke %v, want %v", woken, want)
	}

	for seated := range l.seats {
		l.Leave(seated)
	}
	if len(l.named) > 0 {
		t.Errorf("empty lanes are kept: %v", l.named)
	}
}

func TestAClosedLaneOpensSlowly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		woken := make(chan ctrl.Request, width)
		l := &Lanes{wake: func(request ctrl.Request) { woken <- request }}
		l.Close("limited", time.Now().Add(time.Minute))
		for i := range width {
			if l.Enter(ctrl.Request{NamespacedName: types.NamespacedName{Name: fmt.Sprint(i)}}, "limited", width) {
				t.Fatal("a closed lane was entered")
			}
		}
		began, first := time.Now(), <-woken
		if synctest.Wait(); time.Since(began) != time.Minute || len(woken) > 0 {
			t.Fatalf("%d were woken after %s", len(woken)+1, time.Since(began))
		}
		<-time.After(slowStart)
		if l.Leave(first); len(woken) != width-1 {
			t.Errorf("%d were woken after the slow start", len(woken))
		}
	})
}
