package kube

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The API server gives no reason code for the cases below, so its wording is all there is to go by.
var (
	tooLargePhrases = []string{"etcdserver: request is too large", "trying to send message larger than max"}
	// These are refused only until a controller has caught up.
	catchingUpPhrases = []string{
		"status unknown for quota", "error looking up service account", "not yet ready to handle request", "no PriorityClass with name",
		"while custom resource definition is terminating", "not yet synced to use for admission", "failed to find resource referenced by paramKind",
		"not confirmed by PDB controller", "pdb disruptions allowed is negative",
	}
	immutablePhrases = []string{"is immutable", "are immutable", "may not change", "cannot change roleRef", "updates to statefulset spec", "are forbidden", "may not be changed"}
)

// A policy's denial is Invalid unless it names another reason, and a webhook's has whatever code it likes.
const deniedByPolicy, deniedByWebhook = " denied request: ", " denied the request"

func statusOf(err error) (metav1.Status, bool) {
	statusErr, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		return metav1.Status{}, false
	}
	return statusErr.ErrStatus, true
}

func says(err error, phrases ...string) bool {
	status, ok := statusOf(err)
	return ok && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(status.Message, phrase) })
}

// IsAnswer reports whether the API server answered, as opposed to being out of reach.
func IsAnswer(err error) bool {
	_, ok := statusOf(err)
	return ok
}

// IsUntyped reports whether an apply does not fit the kind's schema, which the server calls an internal error.
func IsUntyped(err error) bool {
	return says(err, "failed to create typed patch object", "failed to convert new object")
}

// HasUnknownField reports whether a strict write was refused for a field that the kind's schema lacks. Only the text tells.
func HasUnknownField(err error) bool {
	return err != nil && strings.Contains(err.Error(), "unknown field")
}

// IsMalformed reports whether the server finds fault with the object itself.
func IsMalformed(err error) bool {
	return !says(err, deniedByPolicy, deniedByWebhook, "does not support dry run") &&
		(apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) || IsUntyped(err) || says(err, tooLargePhrases...))
}

// IsDenial reports whether an admission webhook or policy has judged a request, and said no.
// A webhook that is busy or has failed, and a policy that lacks its parameters so far, have not judged it.
func IsDenial(err error) bool {
	if says(err, deniedByPolicy) {
		return !says(err, catchingUpPhrases...)
	}
	status, _ := statusOf(err)
	return says(err, deniedByWebhook) && status.Code != http.StatusTooManyRequests && status.Code < http.StatusInternalServerError
}

// IsRefusal reports whether sending the same request again is pointless.
func IsRefusal(err error) bool {
	if IsMalformed(err) || IsDenial(err) {
		return true
	}
	return apierrors.IsMethodNotSupported(err) || IsNamespaceGone(err) || apierrors.IsForbidden(err) && !says(err, catchingUpPhrases...)
}

// When to come back after a race. Waiting for the winner's watch event would not do: a 409 does not prove that there was one.
const (
	// RaceRetry is for a controller that reads from the server.
	RaceRetry = 50 * time.Millisecond
	// RaceRecheck is for one that reads from a cache, which may lag. The watch mostly wakes it sooner.
	RaceRecheck = time.Second
)

// IsRace reports whether a write was refused because, by the server's word, another came first.
func IsRace(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }

// IsImmutable reports whether an update was refused because it changes a field that cannot change.
func IsImmutable(err error) bool {
	return apierrors.IsInvalid(err) && says(err, immutablePhrases...) && !says(err, deniedByPolicy)
}

// IsTaken reports whether a create failed for a name, an address or a quota that the object's predecessor may hold.
func IsTaken(err error) bool {
	if status, ok := statusOf(err); ok && apierrors.IsInvalid(err) && status.Details != nil && len(status.Details.Causes) > 0 {
		return !slices.ContainsFunc(status.Details.Causes, func(cause metav1.StatusCause) bool { return !strings.Contains(cause.Message, "already allocated") })
	}
	// A healthCheckNodePort that is taken is an internal error.
	return apierrors.IsAlreadyExists(err) || says(err, "exceeded quota", "provided port is already allocated")
}

// IsNamespaceMissing reports whether a create failed because its namespace does not exist.
func IsNamespaceMissing(err error) bool {
	status, ok := statusOf(err)
	return ok && status.Code == http.StatusNotFound && status.Details != nil && status.Details.Kind == Namespaces.Plural
}

// IsNamespaceGone reports whether a create failed because its namespace is missing or being deleted.
func IsNamespaceGone(err error) bool {
	return IsNamespaceMissing(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}

// IsNotServed reports whether a request's path is unknown, as opposed to the object at it.
func IsNotServed(err error) bool {
	status, ok := statusOf(err)
	return ok && status.Code == http.StatusNotFound &&
		(status.Details == nil || status.Details.Name == "" || apierrors.IsUnexpectedServerError(err))
}
