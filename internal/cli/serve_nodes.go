package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/davit-io/davit/internal/node/aws"
	"github.com/davit-io/davit/internal/node/rotation"
	"github.com/davit-io/davit/internal/node/survey"
	"github.com/davit-io/davit/internal/operator"
)

// nodeFlags keep upgrade-manager's names.
type nodeFlags struct {
	rotation.Options
	retries int
	names   []string
}

func (f *nodeFlags) add(all *pflag.FlagSet) {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.BoolVar(&f.Scripts, "node-scripts", false, "run the scripts of RollingUpgrades, as the operator")
	flags.IntVar(&f.MaxParallel, "max-parallel", rotation.DefaultMaxParallel, "`number` of groups to rotate at a time")
	flags.IntVar(&f.MaxReplacements, "max-replacement-nodes", 0, "`number` of replacements that all eager rotations may have at a time (default: no limit)")
	flags.IntVar(&f.retries, "max-api-retries", aws.DefaultRetries, "`number` of times that the AWS SDK repeats a request")
	flags.IntVar(&f.Defaults.DrainTimeout, "drain-timeout", survey.DefaultDrainTimeout, "`seconds` for a drain whose spec has no limit of its own; 0 for no limit")
	flags.BoolVar(&f.Defaults.IgnoreDrainFailures, "ignore-drain-failures", false, "terminate a node whose drain has failed, unless its spec says otherwise")
	flags.BoolVar(&f.EarlyCordon, "early-cordon-nodes", false, "cordon every stale node of a group at the first batch")
	flags.BoolVar(&f.AllowUnjoined, "allow-unjoined-groups", false, "rotate a group even if none of its instances is a Node of the cluster")
	flags.VisitAll(func(flag *pflag.Flag) { f.names = append(f.names, flag.Name) })
	all.AddFlagSet(flags)
}

// options are nil unless the module is enabled.
func (f *nodeFlags) options(flags *pflag.FlagSet, enabled []string, namespace string) (*rotation.Options, error) {
	switch given := firstGiven(flags, f.names...); {
	case !slices.Contains(enabled, operator.NodesModule) && given != "":
		return nil, fmt.Errorf("%s has no effect without --enable nodes", given)
	case !slices.Contains(enabled, operator.NodesModule):
		return nil, nil
	case f.MaxParallel < 1:
		return nil, fmt.Errorf("--max-parallel must be at least 1, not %d", f.MaxParallel)
	case f.MaxReplacements < 0:
		return nil, fmt.Errorf("--max-replacement-nodes cannot be below zero, and is %d", f.MaxReplacements)
	case f.retries < 0:
		return nil, fmt.Errorf("--max-api-retries cannot be below zero, and is %d", f.retries)
	case f.Defaults.DrainTimeout < -1:
		return nil, fmt.Errorf("--drain-timeout is %d: use a number of seconds, or 0 for no limit", f.Defaults.DrainTimeout)
	}
	f.Cloud, f.Namespace = aws.New(f.retries), namespace
	return &f.Options, nil
}
