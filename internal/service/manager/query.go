package manager

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/davit-io/davit/internal/service/provider"
)

// maxPages ends a list whose every page names a new one.
const maxPages = 10_000

// quote makes a value of a query. A backslash takes the next character with it, so one at the end or before a quote needs a second.
func quote(value string) string {
	var quoted strings.Builder
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '\\' && i+1 < len(value) && value[i+1] != '\'':
			quoted.WriteString(value[i : i+2])
			i++
		case c == '\\', c == '\'':
			quoted.Write([]byte{c, c})
		default:
			quoted.WriteByte(c)
		}
	}
	return "'" + quoted.String() + "'"
}

func equals(key, value string) string { return key + " eq " + quote(value) }

func among(key string, values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = quote(value)
	}
	return key + " in (" + strings.Join(quoted, ", ") + ")"
}

func where(terms ...string) url.Values {
	if len(terms) == 0 {
		return url.Values{}
	}
	return url.Values{"fieldQuery": {strings.Join(terms, " and ")}}
}

// list reads every page. Part of a list is an error, since what it lacks would be created again.
func list[T any](ctx context.Context, c *Client, path string, query url.Values, ref provider.Ref) ([]T, error) {
	var all []T
	for seen := map[string]bool{}; ; {
		var page struct {
			Items []T
			Token string
		}
		err := c.get(ctx, provider.NewRequest(http.MethodGet, path, query, nil), ref, &page)
		if errors.Is(err, provider.ErrGone) {
			// No list is ever gone, so the URL is wrong.
			return nil, new(provider.ErrorOf(err))
		}
		switch all = append(all, page.Items...); {
		case err != nil:
			return nil, err
		case page.Token == "":
			return all, nil
		case seen[page.Token] || len(seen) == maxPages:
			return nil, &provider.Error{Message: server + " names a next page of " + path + " without end"}
		}
		seen[page.Token] = true
		query.Set("token", page.Token)
	}
}
