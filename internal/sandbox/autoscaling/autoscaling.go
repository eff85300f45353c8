// Package autoscaling simulates Amazon EC2 Auto Scaling on loopback, for the AWS SDK to talk to.
//
// It speaks the query protocol of the few calls that a rotation makes, with their limits, paging and errors. A change takes
// time, and instances join and leave a cluster as Nodes. It checks no signature, and models no lifecycle hook, health check or rebalancing.
package autoscaling

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/davit-io/davit/internal/sandbox/endpoint"
)

// Region is the one that the simulation's zones are in.
const Region = "sandbox"

const tick = 10 * time.Millisecond

// Delays are the times that things take.
type Delays struct {
	// Launch is from a shortfall to the new instance. Join and InService both count from there.
	Launch, Join, InService time.Duration
	// Standby is the time in EnteringStandby, and Terminate that in Terminating, at whose end the Node goes.
	Standby, Terminate time.Duration
}

// A Cloud is one account. It is safe for concurrent use.
type Cloud struct {
	// URL is the endpoint of both Auto Scaling and EC2.
	URL string
	// Stop ends it, and leaves its Nodes as they are.
	Stop func()

	life    context.Context
	running sync.WaitGroup

	mu        sync.Mutex
	delays    Delays
	templates []*template
	groups    []*Group
	instances map[string]*Instance
	calls     []Call
	intercept func(Call) *Fault
	limiter   *rate.Limiter
	pageSize  int
}

// Start serves a Cloud with nothing in it.
func Start(delays Delays) (*Cloud, error) {
	port, err := endpoint.Listen(nil)
	if err != nil {
		return nil, fmt.Errorf("listen for the simulated Auto Scaling endpoint: %w", err)
	}
	life, cancel := context.WithCancel(context.Background())
	c := &Cloud{URL: port.URL, life: life, delays: delays, instances: map[string]*Instance{}, limiter: rate.NewLimiter(rate.Inf, 0)}
	stopServing := port.Serve(c.serve)
	c.running.Go(func() {
		ticker := time.NewTicker(tick)
		defer ticker.Stop()
		for {
			select {
			case <-life.Done():
				return
			case now := <-ticker.C:
				c.locked(func() { c.advance(now) })
			}
		}
	})
	c.Stop = func() {
		cancel()
		stopServing()
		c.running.Wait()
	}
	return c, nil
}

// Env are the variables that keep an AWS SDK to an endpoint on loopback.
func Env(endpoint string) []string {
	return []string{
		"AWS_ENDPOINT_URL=" + endpoint, "AWS_REGION=" + Region, "AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy-secret", "AWS_EC2_METADATA_DISABLED=true",
		// A profile could name another endpoint.
		"AWS_CONFIG_FILE=/dev/null", "AWS_SHARED_CREDENTIALS_FILE=/dev/null",
	}
}

// Confine replaces this process's own AWS variables by those of an endpoint where nothing listens. It is for a TestMain.
func Confine() {
	// Neither call fails for a name that is valid.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			_ = os.Unsetenv(name)
		}
	}
	for _, variable := range Env("http://127.0.0.1:1") {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value)
	}
}

func (c *Cloud) locked(do func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	do()
}

// SetDelays holds for what is under way too.
func (c *Cloud) SetDelays(delays Delays) { c.locked(func() { c.delays = delays }) }

// Throttle refuses calls beyond a rate, as AWS does for a whole account.
func (c *Cloud) Throttle(perSecond float64, burst int) {
	c.locked(func() { c.limiter = rate.NewLimiter(rate.Limit(perSecond), burst) })
}

// ShortenPages ends each page after so many items, as AWS may.
func (c *Cloud) ShortenPages(items int) { c.locked(func() { c.pageSize = items }) }

// Intercept answers each call for which answer has a Fault with that. answer must not use the Cloud. Intercept(nil) ends it.
func (c *Cloud) Intercept(answer func(Call) *Fault) { c.locked(func() { c.intercept = answer }) }

// Calls lists the calls so far.
func (c *Cloud) Calls() (calls []Call) {
	c.locked(func() { calls = slices.Clone(c.calls) })
	return calls
}
