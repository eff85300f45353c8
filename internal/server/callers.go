package server

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/davit-io/davit/internal/app/subscription/callback"
	"github.com/davit-io/davit/internal/client"
)

// Callers gives each request its way to the hub. With tokens, every request to the hub bears the caller's,
// so the hub's own RBAC and admission policy decide, and the API needs no rules of its own.
type Callers struct {
	// Operator has the operator's own rights.
	Operator *client.Client
	// bearer has no credentials but the token in a request's context. It is nil if no token is asked for.
	bearer *client.Client
}

// NewCallers sends no request.
func NewCallers(hub *rest.Config, tokens bool) (c *Callers, err error) {
	c = &Callers{}
	if c.Operator, err = client.New(hub); err != nil || !tokens {
		return c, err
	}
	anonymous := rest.AnonymousClientConfig(hub)
	anonymous.Wrap(func(next http.RoundTripper) http.RoundTripper { return bearerTransport{next} })
	c.bearer, err = client.New(anonymous)
	return c, err
}

// Close ends the clients.
func (c *Callers) Close() {
	c.Operator.Close()
	if c.bearer != nil {
		c.bearer.Close()
	}
}

// Admit returns a request's client, and the context to use it with. A refusal is one of Kubernetes' errors, Unauthorized or Forbidden.
func (c *Callers) Admit(r *http.Request) (context.Context, *client.Client, error) {
	if r.Header.Get(callback.DeliveryHeader) != "" {
		// Whoever may subscribe could otherwise have the operator call its own API.
		return nil, nil, &apierrors.StatusError{ErrStatus: metav1.Status{
			Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden, Message: "a Subscription may not call this API",
		}}
	}
	if c.bearer == nil {
		return r.Context(), c.Operator, nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if token = strings.TrimSpace(token); !strings.EqualFold(scheme, "Bearer") || token == "" {
		return nil, nil, apierrors.NewUnauthorized("send a token of the hub, as Authorization: Bearer TOKEN")
	}
	ctx := context.WithValue(r.Context(), tokenKey{}, token)
	// This comes before any body is read.
	reviews := c.bearer.Engine().Fleet.Hub.Cluster.Clientset.AuthenticationV1().SelfSubjectReviews()
	if _, err := reviews.Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{}); err != nil {
		return nil, nil, fmt.Errorf("the hub does not accept the token: %w", err)
	}
	return ctx, c.bearer.Private(), nil
}

type tokenKey struct{}

type bearerTransport struct{ next http.RoundTripper }

func (t bearerTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	token, ok := r.Context().Value(tokenKey{}).(string)
	if !ok {
		return nil, apierrors.NewUnauthorized("the request to the hub has no caller")
	}
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+token)
	return t.next.RoundTrip(r)
}
