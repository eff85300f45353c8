package script

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

func result(t *testing.T, text string, limit time.Duration, env ...string) Result {
	t.Helper()
	ended := make(chan Result)
	Start(t.Context(), text, env, limit, func(r Result) { ended <- r })
	return <-ended
}

func TestNamesStayText(t *testing.T) {
	const name = `a "b"; $(echo c) * 'd'`
	t.Setenv("OF_THE_OPERATOR", "too")
	if got := result(t, `printf '%s %s' "$ASG_NAME" "$OF_THE_OPERATOR"`, time.Hour, "ASG_NAME="+name); got.Err != nil || got.Output != name+" too" {
		t.Errorf("got %+v", got)
	}
}

func TestOutputIsBoundedAndHasNoKey(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "dummy-secret")
	got := result(t, `yes | head -c 1000000; echo "key $AWS_SECRET_ACCESS_KEY" >&2; exit 7`, time.Hour)
	if len(got.Output) > MaxOutput || got.LastLine() != "key ***" || fmt.Sprint(got.Err) != "exit status 7" {
		t.Errorf("got %d bytes that end in %q, and %v", len(got.Output), got.LastLine(), got.Err)
	}
}

func TestOutputHasNoKeyOfAnotherNameAndNoEndOfOne(t *testing.T) {
	t.Setenv("AWS_SECRET_KEY", "dummy-secret")
	if got := result(t, `echo "$AWS_SECRET_KEY"`, time.Hour); got.Output != "***\n" {
		t.Errorf("got %+v", got)
	}
	got := result(t, fmt.Sprintf(`printf %%s "$AWS_SECRET_KEY"; yes | head -c %d`, MaxOutput-len("secret")), time.Hour)
	if !strings.HasPrefix(got.Output, "y\n") {
		t.Errorf("the output begins with %.20q", got.Output)
	}
}

func TestTheLimitEndsChildrenToo(t *testing.T) {
	got := result(t, "sleep 3600 & echo $!; wait", time.Second)
	if !strings.Contains(fmt.Sprint(got.Err), "time limit of 1s") || got.LastLine() == "" {
		t.Fatalf("got %+v", got)
	}
	err := wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		state, err := os.ReadFile("/proc/" + got.LastLine() + "/stat")
		return err != nil || strings.Contains(string(state), ") Z "), nil
	})
	if err != nil {
		t.Errorf("the child did not end: %v", err)
	}
}

func TestAStoppedRunHasNoResult(t *testing.T) {
	run := Start(t.Context(), "sleep 3600", nil, time.Hour, func(r Result) { t.Errorf("it ended with %+v", r) })
	run.Stop()
	if got, ended := run.Result(); ended {
		t.Errorf("got %+v", got)
	}
}
