package configs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// play takes a Config through steps such as "set a", "ok", "fail", "back 1", "discard 1", "tag t 1" and "limit 2".
func play(steps string) *v1alpha1.Config {
	c := &v1alpha1.Config{}
	for step := range strings.SplitSeq(steps, ",") {
		var (
			verb, word string
			number     int
		)
		_, _ = fmt.Sscan(step, &verb, &word, &number) // a step has only the words that it needs
		c.Generation++
		switch verb {
		case "force":
			c.Spec.Token = fmt.Sprint(c.Generation)
			fallthrough
		case "set":
			c.Spec.StoredValues, c.Spec.Rollback = v1alpha1.ContentDigest(word), nil
			if Asks(c) {
				Take(c, v1alpha1.ConfigChange{ConfigVersion: v1alpha1.ConfigVersion{StoredValues: c.Spec.StoredValues}}, metav1.Time{})
			}
		case "back", "discard":
			c.Spec.Rollback = &v1alpha1.ConfigRollback{To: word, Discard: verb == "discard"}
			TakeRollback(c, metav1.Time{})
		case "ok":
			Accept(c, 1)
		case "fail":
			Reject(c, v1alpha1.Cause{}, true)
		case "tag":
			c.Spec.Tags = append(c.Spec.Tags, v1alpha1.ConfigTag{Name: word, Version: number})
		case "limit":
			_, _ = fmt.Sscan(word, &c.Spec.HistoryLimit)
		case "forget":
			c.Spec.Forgotten = true
		}
		Trim(c)
	}
	return c
}

// describe gives each version as its number and content, with * after the one in force and ? after the pending one.
func describe(c *v1alpha1.Config) string {
	var words []string
	for _, v := range c.Status.Versions {
		words = append(words, fmt.Sprint(v.Number, string(v.StoredValues), map[bool]string{true: "*"}[v.Number == c.Status.Version]))
	}
	if v := c.Status.Pending; v != nil {
		words = append(words, fmt.Sprint(v.Number, string(v.StoredValues), "?"))
	}
	if c.Status.Failure != nil {
		words = append(words, "failed")
	}
	return strings.Join(words, " ")
}

func TestVersions(t *testing.T) {
	const three = "set a,ok,set b,ok,set c,ok,"
	tests := map[string]struct{ steps, want string }{
		"each change is a version":                        {"set a,ok,set b", "1a* 2b?"},
		"the same content is none":                        {"set a,ok,set a", "1a*"},
		"unless a token asks for one":                     {"set a,ok,force a", "1a* 2a?"},
		"a failed change uses no number":                  {"set a,ok,set b,fail,set c", "1a* 2c?"},
		"it is not tried again unasked":                   {"set a,ok,set b,fail,set b", "1a* failed"},
		"a token tries it again":                          {"set a,ok,set b,fail,force b", "1a* 2b?"},
		"going back to the content in force mends it":     {"set a,ok,set b,fail,set a", "1a*"},
		"an overtaken change is kept":                     {"set a,ok,set b,set c,ok", "1a 2b 3c*"},
		"but is nothing to fall back on":                  {"set a,ok,set b,set c,fail", "1a* 2b failed"},
		"a rollback is a new version":                     {three + "back 1,ok", "1a 2b 3c 4a*"},
		"it may name a tag":                               {three + "tag good 2,back good", "1a 2b 3c* 4b?"},
		"one to the version in force changes nothing":     {three + "back 3", "1a 2b 3c*"},
		"unless another is pending":                       {"set a,ok,set b,back 1", "1a* 2b 3a?"},
		"one to no kept version is refused":               {three + "back 9", "1a 2b 3c* failed"},
		"one that discards frees the later numbers":       {three + "discard 1,ok,set d", "1a* 2d?"},
		"it discards nothing if it fails":                 {three + "discard 1,fail", "1a 2b 3c* failed"},
		"the limit spares tagged versions":                {three + "tag good 1,limit 1,set d,ok", "1a 4d*"},
		"and the one in force":                            {"limit 1,set a,ok,set b,set c,set d", "1a* 3c 4d?"},
		"and the one that a rollback goes to":             {three + "discard 1,limit 1,ok", "1a*"},
		"a forgotten Config keeps only what is in force":  {three + "tag good 1,forget,set d", "3c*"},
		"a Config that is forgotten from the start works": {"forget,set a,ok", "1a*"},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			if got := describe(play(tt.steps)); got != tt.want {
				t.Errorf("%s gives %q, want %q", tt.steps, got, tt.want)
			}
		})
	}
}

func TestWanted(t *testing.T) {
	config := func(name string, order int32, steps string) *v1alpha1.Config {
		c := play(steps)
		c.Name, Latest(c).Order = name, order
		return c
	}
	wanted := func(all ...*v1alpha1.Config) (words []string) {
		for _, choice := range Wanted(all) {
			if choice.Version != nil {
				words = append(words, choice.Config.Name+"="+string(choice.Version.StoredValues))
			}
		}
		return words
	}
	x, y, z := config("x", 1, "set a,ok,set b"), config("y", 0, "set a,ok,set b"), config("z", 0, "set a")
	if diff := cmp.Diff([]string{"y=b", "z=a", "x=b"}, wanted(x, y, z)); diff != "" {
		t.Errorf("by order and then by name (-want +got):\n%s", diff)
	}
	y.Status.Pending.Alone = true
	if diff := cmp.Diff([]string{"x=a", "y=b"}, wanted(x, y, z)); diff != "" {
		t.Errorf("with one change tried alone (-want +got):\n%s", diff)
	}
}

// A change of these would make a revision of every Instance that has a Config.
func TestStoredDigestsNeverChange(t *testing.T) {
	c := play("set a")
	if got := Fingerprint(Latest(c)) + " " + c.Status.Handled; got != "b7408db14fc849d461e9ead1c1c1e7c8 76d6b1096a6b6f1858ea0243dbf7fc64" {
		t.Errorf("got %s", got)
	}
}
