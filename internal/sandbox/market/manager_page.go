package market

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const (
	defaultPageSize = 50
	maxPageSize     = 200
)

// An item is a candidate for a page.
type item struct {
	// serial rises through a list, so that a deletion between pages skips nothing.
	serial int
	field  func(key string) []string
	labels map[string][]string
	render func() object
}

// page answers a list call. A key in fields that ends in a slash admits every key below it.
func (m *Manager) page(req *request, fields []string, items []item) *reply {
	byField, byLabel, refused := queriesOf(req, fields)
	if refused != nil {
		return refused
	}
	size := cmp.Or(m.pageSize, defaultPageSize)
	if req.Query.Has("max_items") {
		asked, err := strconv.Atoi(req.Query.Get("max_items"))
		if err != nil || asked < 1 {
			return violation("max_items is not a positive number")
		}
		size = min(asked, cmp.Or(m.pageSize, maxPageSize))
	}
	// A token is good only for the query that it came from. It needs percent-encoding, as Base64 does.
	prefix := digest(fmt.Sprintln(req.Path, req.Query.Get("fieldQuery"), req.Query.Get("labelQuery"))) + "+/="
	after := 0
	if token := req.Query.Get("token"); token != "" {
		serial, ours := strings.CutPrefix(token, prefix)
		if after, _ = strconv.Atoi(serial); !ours || after < 1 {
			return violation("the token %q is not from this query", token)
		}
	}

	items = slices.DeleteFunc(items, func(it item) bool {
		return !byField.matches(it.field) || !byLabel.matches(func(key string) []string { return it.labels[key] })
	})
	body := object{"num_items": len(items)}
	items = slices.DeleteFunc(items, func(it item) bool { return it.serial <= after })
	if len(items) > size {
		items, body["token"] = items[:size], prefix+strconv.Itoa(items[size-1].serial)
	}
	rendered := make([]object, len(items))
	for i, it := range items {
		rendered[i] = it.render()
	}
	body["items"] = rendered
	return respond(http.StatusOK, body)
}

func queriesOf(req *request, fields []string) (byField, byLabel query, refused *reply) {
	byField, err := parseQuery(req.Query.Get("fieldQuery"))
	if err != nil {
		return nil, nil, violation("fieldQuery: %v", err)
	}
	if byLabel, err = parseQuery(req.Query.Get("labelQuery")); err != nil {
		return nil, nil, violation("labelQuery: %v", err)
	}
	for _, t := range byField {
		if !slices.Contains(fields, t.key[:cmp.Or(strings.Index(t.key, "/")+1, len(t.key))]) {
			return nil, nil, violation("fieldQuery: there is no field %q", t.key)
		}
	}
	return byField, byLabel, nil
}
