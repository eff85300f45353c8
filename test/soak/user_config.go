package soak

import (
	"context"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

// configure allows no hook, and no new password.
func (u *releaseUser) configure(ctx context.Context) (err error) {
	u.want.colour, u.earlierRevision = u.newToken(), 0
	content := v1alpha1.ConfigContent{Values: values{Colour: u.want.colour}.json()}
	if u.config == nil {
		u.config = &v1alpha1.Config{ObjectMeta: u.meta(), Spec: v1alpha1.ConfigSpec{Instance: u.name, ConfigContent: content}}
		err = u.create(ctx, u.config)
	} else {
		err = u.hub.patch(ctx, u.config, func() { u.config.Spec.ConfigContent = content })
	}
	if err == nil {
		err = await(ctx, "the Config", func() error {
			now, err := current(&u.actor, u.config)
			if err != nil {
				return err
			}
			return says(v1alpha1.ConditionReady, now.Generation, now.Status.Conditions)
		})
	}
	if err != nil {
		return err
	}
	return u.settle(ctx, v1alpha1.ConditionReady, nil)
}

func (u *releaseUser) unconfigure(ctx context.Context) error {
	if err := u.remove(ctx, u.config); err != nil {
		return err
	}
	u.config, u.want.colour, u.earlierRevision = nil, plain, 0
	return u.settle(ctx, v1alpha1.ConditionReady, nil)
}
