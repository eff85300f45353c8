package servicetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"github.com/davit-io/davit/internal/sandbox/market"
	"github.com/davit-io/davit/internal/sandbox/sandboxtest"
)

var document = sync.OnceValues(func() (routers.Router, error) {
	path, err := sandboxtest.FindSamples("services/osb/openapi.yaml")
	if err != nil {
		return nil, err
	}
	doc, err := openapi3.NewLoader().LoadFromFile(path)
	if err != nil {
		return nil, err
	}
	doc.Servers = nil
	return legacy.NewRouter(doc)
})

// Misfits holds a broker's requests and replies against the API's own OpenAPI document, if the samples are there.
// A reply that a test has put in the broker's mouth is not judged.
func Misfits(t testing.TB, calls []market.Call) (misfits []string) {
	t.Helper()
	router, err := document()
	if errors.Is(err, os.ErrNotExist) {
		t.Log("the broker's traffic is not validated:", err)
		return nil
	}
	check(t, err)
	for _, call := range calls {
		if err := validate(router, call); err != nil {
			misfits = append(misfits, fmt.Sprintf("%s %s: %.400v", call.Method, call.Path, err))
		}
	}
	return misfits
}

func validate(router routers.Router, call market.Call) error {
	ctx := context.Background()
	request := httptest.NewRequestWithContext(ctx, call.Method, call.Path+"?"+call.Query.Encode(), bytes.NewReader(call.Body))
	request.Header = call.Header.Clone()
	route, ids, err := router.FindRoute(request)
	if err != nil {
		return err
	}
	options := &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true}
	input := &openapi3filter.RequestValidationInput{Request: request, PathParams: ids, Route: route, Options: options}
	if err := openapi3filter.ValidateRequest(ctx, input); err != nil || call.Faulted || call.Status == 0 {
		return err
	}
	// The document lists no 429, and few other refusals.
	options.IncludeResponseStatus = call.Status < http.StatusBadRequest
	return openapi3filter.ValidateResponse(ctx, &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input, Status: call.Status, Header: call.ReplyHeader, Body: io.NopCloser(bytes.NewReader(call.Reply)), Options: options,
	})
}
