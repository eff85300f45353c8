// Package iam turns this process's AWS identity into tokens for EKS clusters and logins for ECR registries.
//
// Kubeconfigs and chart URLs are written by others, so neither decides where a token goes. An EKS token goes only to
// the endpoint that AWS gives for its cluster, and a login only to ECR. An operator's identity serves only what its flags name.
package iam

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
	"k8s.io/utils/clock"
)

// keyMargin is how long before their end temporary keys are given up, since a token ends with the keys that signed it.
const keyMargin = 2 * time.Minute

// An Identity is whoever the AWS SDK finds this process to be, when it is first used. A nil Identity allows nothing.
// It is safe for concurrent use.
type Identity struct {
	// Clock dates the tokens. It may be replaced before the first use.
	Clock clock.PassiveClock

	// personal means that the user runs this process, with rights that are theirs anyway.
	personal   bool
	clusters   ClusterRules
	registries RegistryRules

	mu sync.Mutex
	// profiles has the SDK's settings by profile, and logins the ECR passwords by region.
	profiles map[string]aws.Config
	logins   map[string]*renewed
}

// ForOperator returns an Identity that serves only the given clusters and registries.
func ForOperator(clusters ClusterRules, registries RegistryRules) *Identity {
	return &Identity{
		Clock: clock.RealClock{}, clusters: clusters, registries: registries,
		profiles: map[string]aws.Config{}, logins: map[string]*renewed{},
	}
}

// ForUser returns an Identity that serves any EKS cluster and ECR registry, with the profile that a kubeconfig names.
func ForUser() *Identity {
	id := ForOperator(ClusterRules{{Partition: "*", Region: "*", AccountID: "*", Resource: "cluster/*"}}, nil)
	id.personal = true
	return id
}

// settings uses the default profile in place of one that is not this user's: a kubeconfig has the name from its author's machine.
func (id *Identity) settings(ctx context.Context, profile, region string) (aws.Config, error) {
	if !id.personal {
		profile = ""
	}
	id.mu.Lock()
	defer id.mu.Unlock()
	settings, ok := id.profiles[profile]
	if !ok {
		var err error
		settings, err = LoadSettings(ctx, config.WithSharedConfigProfile(profile), config.WithCredentialsCacheOptions(keepMargin))
		if _, absent := errors.AsType[config.SharedConfigProfileNotExistError](err); absent && profile != "" {
			settings, err = LoadSettings(ctx, config.WithCredentialsCacheOptions(keepMargin))
		}
		if err != nil {
			return aws.Config{}, failure("reading the AWS settings", err)
		}
		id.profiles[profile] = settings
	}
	if region != "" {
		settings.Region = region
	}
	if settings.Region == "" {
		return aws.Config{}, refusal("no AWS region is known: set AWS_REGION")
	}
	return settings, nil
}

func keepMargin(options *aws.CredentialsCacheOptions) { options.ExpiryWindow = keyMargin }

// An Error says why there is no token. It holds no secret, and the same fault always reads the same.
type Error struct {
	message string
	// Refused means that davit's own rules say no, whatever AWS would.
	Refused bool
}

func (e *Error) Error() string { return e.message }

func refusal(format string, args ...any) error {
	return &Error{message: fmt.Sprintf(format, args...), Refused: true}
}

// failure words an error of the SDK without the request's id, and without what may quote a key.
func failure(action string, err error) error {
	why := err.Error()
	answer, answered := errors.AsType[smithy.APIError](err)
	_, unsent := errors.AsType[*smithyhttp.RequestSendError](err)
	_, ofProgram := errors.AsType[*processcreds.ProviderError](err)
	switch {
	case ofProgram:
		why = "the profile's credential_process has failed"
	// The SDK gives its last resort, the instance's metadata, no error type.
	case strings.Contains(why, "no EC2 IMDS role found"):
		why = "no AWS credentials were found"
	case answered:
		// After a signature that does not match, further lines repeat the request.
		why, _, _ = strings.Cut(answer.ErrorCode()+": "+answer.ErrorMessage(), "\n")
	case unsent, errors.Is(err, context.DeadlineExceeded):
		why = "AWS does not answer"
	}
	return &Error{message: fmt.Sprintf("%s: %.400s", action, why)}
}
