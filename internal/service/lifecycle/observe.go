package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/service/provider"
)

var errMissing = errors.New("is not on its server, and is not made again")

// check looks whether a resource that was made still exists, when that is due.
func (p *Pass) check(ctx context.Context) error {
	j := p.Journal
	if _, failed := j.Retries[stepCheck.Name]; j.Missing || failed || j.Checked == nil || time.Since(j.Checked.Time) >= p.Check {
		wasMissing := j.Missing
		err := p.Try(ctx, stepCheck, func() error {
			switch _, err := p.read(ctx); {
			case errors.Is(err, provider.ErrGone):
				j.Missing = true
				return fmt.Errorf("the resource %s %w: see that the credentials are the right ones, or delete this object and create it anew", *p.id, errMissing)
			case errors.Is(err, provider.ErrUnsupported):
				p.checked(time.Now())
			case err != nil:
				return err
			}
			return nil
		})
		if rest, rests := errors.AsType[*Rest](err); rests && rest.Reason == "" && !j.Missing {
			// A check that must wait its turn leaves the object settled.
			p.WakeAt(rest.Until)
			return nil
		} else if err != nil {
			return err
		} else if wasMissing {
			return ErrAgain
		}
	}
	p.WakeAt(j.Checked.Add(p.Check))
	return nil
}

func (p *Pass) checked(now time.Time) {
	p.Journal.Checked, p.Journal.Missing = &metav1.MicroTime{Time: now}, false
	p.Succeed(stepCheck)
}

// read asks for a resource that was made, once in a pass.
func (p *Pass) read(ctx context.Context) (*provider.Resource, error) {
	if p.seen != nil {
		return p.seen, nil
	}
	found, err := p.access.Read(ctx, p.Ref())
	if err != nil {
		return nil, err
	}
	p.seen = found
	p.remember()
	p.learn(found)
	p.checked(time.Now())
	return found, nil
}

// Vanished is for a step that has heard that the resource is gone. The check then says so.
func (p *Pass) Vanished(err error) error {
	if !errors.Is(err, provider.ErrGone) || p.seen != nil {
		// If the server has just shown it, the step has failed.
		return err
	}
	p.Journal.Missing = true
	return ErrAgain
}

// learn fills in what the server knows better, or alone.
func (p *Pass) learn(resource *provider.Resource) {
	applied := &p.Journal.Applied
	applied.Name, applied.PlanID, applied.InstanceID = cmp.Or(applied.Name, resource.Name), cmp.Or(applied.PlanID, resource.PlanID), cmp.Or(applied.InstanceID, resource.InstanceID)
	p.status.SubaccountID = cmp.Or(resource.Subaccount, p.status.SubaccountID)
	if !resource.Renew.IsZero() && p.Journal.Renew == nil {
		p.Journal.Renew = &metav1.Time{Time: resource.Renew}
	}
	switch object := p.object.(type) {
	case *services.ServiceBinding:
		object.Status.InstanceID = cmp.Or(applied.InstanceID, object.Status.InstanceID)
	case *services.ServiceInstance:
		// Some brokers put a token in it.
		if page, err := url.Parse(resource.DashboardURL); err == nil && page.Host != "" {
			object.Status.DashboardURL = (&url.URL{Scheme: page.Scheme, Host: page.Host, Path: page.Path}).String()
		}
	}
}
