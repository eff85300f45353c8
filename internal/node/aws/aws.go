// Package aws is the [cloud.Cloud] of Amazon EC2 Auto Scaling.
package aws

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	awssdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/davit-io/davit/internal/iam"
	"github.com/davit-io/davit/internal/node/cloud"
)

// DefaultRetries is upgrade-manager's.
const DefaultRetries = 12

const (
	// callTimeout bounds a method's requests, since it holds a worker. The pauses between retries come on top.
	callTimeout = 20 * time.Second
	// maxBackoff is short, for the controller has a backoff of its own that holds nothing.
	maxBackoff = time.Second
)

// A Cloud is one account and region. It is safe for concurrent use.
type Cloud struct {
	load    []func(*config.LoadOptions) error
	timeout time.Duration

	mu      sync.Mutex
	clients *clients
}

type clients struct {
	scaling *autoscaling.Client
	ec2     ec2Calls
}

// New returns a Cloud that finds its region and credentials as the SDK does, when it is first used.
// retries is how often the SDK repeats a request that fails for a passing reason.
func New(retries int, more ...func(*config.LoadOptions) error) *Cloud {
	retryer := func() awssdk.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.MaxBackoff, o.RateLimiter = retries+1, maxBackoff, ratelimit.None
			o.Backoff = retry.NewExponentialJitterBackoff(maxBackoff)
		})
	}
	return &Cloud{
		load:    append([]func(*config.LoadOptions) error{config.WithEC2IMDSRegion(), config.WithRetryer(retryer)}, more...),
		timeout: callTimeout + time.Duration(retries)*maxBackoff,
	}
}

func (c *Cloud) connect(ctx context.Context) (*clients, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.clients != nil {
		return c.clients, nil
	}
	settings, err := iam.LoadSettings(ctx, c.load...)
	if err == nil && settings.Region == "" {
		err = errors.New("no region is set")
	}
	if err != nil {
		return nil, &cloud.Error{Err: fmt.Errorf("the operator has no AWS settings (is AWS_REGION set?): %w", err), Anonymous: true}
	}
	c.clients = &clients{scaling: autoscaling.NewFromConfig(settings), ec2: newEC2Calls(ec2.NewFromConfig(settings))}
	return c.clients, nil
}

// with gives one method its clients and its time limit.
func (c *Cloud) with(ctx context.Context, do func(context.Context, *clients) error) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	connected, err := c.connect(ctx)
	if err != nil {
		return err
	}
	return do(ctx, connected)
}

// ec2Calls are the three that davit makes. Were the client itself put in an interface, the linker would keep its 700 others.
type ec2Calls struct {
	describeInstances func(context.Context, *ec2.DescribeInstancesInput, ...func(*ec2.Options)) (*ec2.DescribeInstancesOutput, error)
	describeTemplates func(context.Context, *ec2.DescribeLaunchTemplatesInput, ...func(*ec2.Options)) (*ec2.DescribeLaunchTemplatesOutput, error)
	createTags        func(context.Context, *ec2.CreateTagsInput, ...func(*ec2.Options)) (*ec2.CreateTagsOutput, error)
}

func newEC2Calls(client *ec2.Client) ec2Calls {
	return ec2Calls{client.DescribeInstances, client.DescribeLaunchTemplates, client.CreateTags}
}

func (e ec2Calls) DescribeInstances(ctx context.Context, in *ec2.DescribeInstancesInput, options ...func(*ec2.Options)) (*ec2.DescribeInstancesOutput, error) {
	return e.describeInstances(ctx, in, options...)
}

func (e ec2Calls) DescribeLaunchTemplates(ctx context.Context, in *ec2.DescribeLaunchTemplatesInput, options ...func(*ec2.Options)) (*ec2.DescribeLaunchTemplatesOutput, error) {
	return e.describeTemplates(ctx, in, options...)
}
