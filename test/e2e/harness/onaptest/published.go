package onaptest

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"
)

// A document is the OpenAPI document, by "METHOD path".
type document struct{ operations map[string]operation }

type operation struct {
	request *regexp.Regexp
	code    int
	// body is nil for a success that has none.
	body *jsonschema.Schema
}

var published = sync.OnceValue(func() document {
	d, err := load("../../docs/reference/onap.openapi.yaml")
	if err != nil {
		panic(err)
	}
	return d
})

var parameter = regexp.MustCompile(`\{[^}]+\}`)

func load(file string) (document, error) {
	var (
		raw   any
		typed struct {
			Paths map[string]map[string]struct {
				Responses map[string]struct{ Content Object }
			}
		}
	)
	text, err := os.ReadFile(file)
	compiler := jsonschema.NewCompiler()
	if err := errors.Join(err, yaml.Unmarshal(text, &raw), yaml.Unmarshal(text, &typed), compiler.AddResource("api.json", raw)); err != nil {
		return document{}, err
	}
	d := document{operations: map[string]operation{}}
	for route, methods := range typed.Paths {
		for method, described := range methods {
			delete(described.Responses, "default")
			for code, response := range described.Responses {
				op := operation{request: regexp.MustCompile("^" + strings.ToUpper(method) + " /*" + parameter.ReplaceAllString(route, "[^/]+") + "$")}
				op.code, err = strconv.Atoi(code)
				if err == nil && response.Content != nil {
					pointer := url.PathEscape(strings.ReplaceAll(route, "/", "~1"))
					op.body, err = compiler.Compile(fmt.Sprintf("api.json#/paths/%s/%s/responses/%s/content/application~1json/schema", pointer, method, code))
				}
				if err != nil {
					return d, err
				}
				d.operations[strings.ToUpper(method)+" "+route] = op
			}
		}
	}
	return d, nil
}

// check names the operation of a success, and says how an answer breaks the document.
func (d document) check(method string, target *url.URL, answer Answer) (string, error) {
	contentType := answer.Header.Get("Content-Type")
	if answer.Code >= http.StatusBadRequest && (contentType != "text/plain; charset=utf-8" || strings.Index(answer.Text, "\n") != len(answer.Text)-1) {
		return "", errors.New("an error is one line of plain text")
	}
	if answer.Code/100 != 2 {
		return "", nil
	}
	for name, op := range d.operations {
		switch {
		case !op.request.MatchString(method + " " + target.EscapedPath()):
			continue
		case answer.Code != op.code:
			return name, fmt.Errorf("its success is %d, not %d", op.code, answer.Code)
		case op.body == nil && answer.Text == "":
			return name, nil
		case op.body == nil || contentType != "application/json" || !strings.HasSuffix(answer.Text, "\n"):
			return name, fmt.Errorf("a body of type %q is not what it has", contentType)
		}
		body, err := jsonschema.UnmarshalJSON(strings.NewReader(answer.Text))
		if err != nil {
			return name, err
		}
		return name, op.body.Validate(body)
	}
	return "", errors.New("there is no such operation")
}
