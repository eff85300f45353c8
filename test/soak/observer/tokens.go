package observer

import (
	"fmt"
	"slices"
	"strings"
)

// A tokenKey is one of the two objects of a release that bear its token.
type tokenKey struct{ cluster, kind, name string }

// Foresee lets a release's objects get these tokens next, in this order. They may skip any.
func (l *Ledger) Foresee(cluster, release string, tokens ...string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, kind := range []string{"ConfigMap", "Deployment"} {
		key := tokenKey{cluster, kind, release}
		l.tokens[key] = append(l.tokens[key], tokens...)
	}
}

// seeToken catches a stale write, which a later one would hide from a look at the outcome.
func (l *Ledger) seeToken(c Change) error {
	if c.After == nil {
		return nil
	}
	token := c.After.GetAnnotations()[TokenAnnotation]
	if token == "" || c.Before != nil && c.Before.GetAnnotations()[TokenAnnotation] == token {
		return nil
	}
	kind, _, _ := strings.Cut(Name(c.After), " ")
	key := tokenKey{c.Cluster, kind, c.After.GetName()}
	i := slices.Index(l.tokens[key], token)
	// A late create cannot be refused. It counts as an orphan if it stays.
	if i < 0 && c.Before != nil {
		return fmt.Errorf("%s on %s has had a stale write: it got %s, where only %v may follow", Name(c.After), c.Cluster, token, l.tokens[key])
	}
	l.tokens[key] = l.tokens[key][i+1:]
	return nil
}
