package iam

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// LoadSettings is the SDK's LoadDefaultConfig, but an endpoint for all services also serves the calls to STS that get the keys.
// The SDK makes their clients before it reads that endpoint, and would send a web identity's token to AWS itself.
func LoadSettings(ctx context.Context, options ...func(*config.LoadOptions) error) (aws.Config, error) {
	settings, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil || settings.BaseEndpoint == nil {
		return settings, err
	}
	redirect := func(client *sts.Client) *sts.Client {
		return sts.New(client.Options(), func(o *sts.Options) { o.BaseEndpoint = cmp.Or(o.BaseEndpoint, settings.BaseEndpoint) })
	}
	// The SDK calls each of these once before it has a client, and once after.
	return config.LoadDefaultConfig(ctx, append(slices.Clip(options),
		config.WithWebIdentityRoleCredentialOptions(func(o *stscreds.WebIdentityRoleOptions) {
			if client, ok := o.Client.(*sts.Client); ok {
				o.Client = redirect(client)
			}
		}),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			if client, ok := o.Client.(*sts.Client); ok {
				o.Client = redirect(client)
			}
		}),
	)...)
}
