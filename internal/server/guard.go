package server

import (
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// guard refuses the requests that others can have a browser, or the operator itself, send from where an API trusts its callers.
func (l *Listener) guard(next http.Handler) http.Handler {
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case fromDavit(r.Header):
			http.Error(w, "a Subscription or a chart's URL may not lead to this API", http.StatusForbidden)
		case l.local && isPublic(r.Host):
			// Whoever owns such a name can point it at loopback, and their page then has the API's origin.
			http.Error(w, "on loopback, this API answers under no public name: use localhost, or choose how callers are checked", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	}))
}

// fromDavit goes by a header, which each request has that the operator sends to an address of a user's choice.
func fromDavit(header http.Header) bool {
	for name := range header {
		if strings.HasPrefix(name, "Davit-") {
			return true
		}
	}
	return false
}

func isPublic(host string) bool {
	name := strings.TrimSuffix(strings.ToLower((&url.URL{Host: host}).Hostname()), ".")
	dot := strings.LastIndexByte(name, '.')
	_, public := publicsuffix.PublicSuffix(name[dot+1:])
	return dot >= 0 && public
}
