package cli

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client"
)

func newAdoptCommand(g *globals) *cobra.Command {
	var (
		request requestFlags
		change  submission
		yes     bool
	)
	cmd := &cobra.Command{
		Use:   "adopt NAME [CHART]",
		Short: "Take over a release that Helm or Flux made",
		Long: `Take over the Helm release NAME, after showing what that changes.

Without CHART, or with the release's own chart and values, no revision is made and
no pod restarts. With another chart or other values the adoption is an upgrade, and
on a terminal it asks first. With CHART and --take-ownership it also takes over
objects that have no Helm record. Suspend a Flux HelmRelease before adopting its release.

` + chartHelp,
		Example: `  davit adopt web -n shop
  davit adopt web -n shop --storage-namespace flux-system
  davit adopt web ./web --take-ownership --dry-run`,
		Args:              takes(1, 2),
		ValidArgsFunction: positions(g.completeHelmReleases, completeFiles),
		RunE: g.onHub(func(cmd *cobra.Command, h hub, args []string) error {
			makePlan := request.planner(cmd, h, args, client.Adopt)
			if change.dryRun {
				return change.run(cmd, h, makePlan)
			}
			plan, err := reviewAdoption(cmd, makePlan, yes)
			if err != nil {
				return err
			}
			return change.run(cmd, h, func() (*client.Plan, error) { return plan, nil })
		}),
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask before changing objects")
	cmd.Flags().StringVar(&request.settings.storageNamespace, "storage-namespace", "", "`name` of the namespace with Helm's records, if Flux kept them apart from the release")
	change.add(cmd)
	change.addDryRun(cmd)
	change.addHideNotes(cmd)
	request.reuse.add(cmd.Flags())
	request.addWithPlace(cmd, g)
	return cmd
}

// reviewAdoption shows the preview, and lets a person at a terminal turn it down.
func reviewAdoption(cmd *cobra.Command, makePlan planner, yes bool) (*client.Plan, error) {
	plan, preview, err := makePreview(cmd, func() (*client.Plan, error) {
		plan, err := makePlan()
		if err != nil {
			return nil, err
		}
		return plan, plan.Check()
	})
	if err != nil || preview.Action == "" {
		return plan, err
	}
	view.Preview(cmd.ErrOrStderr(), plan.Instance(), preview)
	if !yes && preview.Action != v1alpha1.ActionAdopt && view.IsTerminal(cmd.InOrStdin()) && !confirm(cmd, "Go on?") {
		return nil, errors.New("not confirmed, so nothing was changed")
	}
	view.Say(cmd.ErrOrStderr(), "")
	return plan, nil
}

func confirm(cmd *cobra.Command, question string) bool {
	_, _ = fmt.Fprintf(cmd.ErrOrStderr(), "\n%s [y/N] ", question)
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n') // the end of input is a no
		answer <- line
	}()
	select {
	case line := <-answer:
		return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(line)))
	case <-cmd.Context().Done():
		return false
	}
}
