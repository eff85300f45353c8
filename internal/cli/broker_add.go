package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/cli/view"
	"github.com/davit-io/davit/internal/client/backing"
)

type brokerAddCommand struct {
	change                    backing.BrokerChange
	follow                    serviceWait
	username, caFile          string
	passwordStdin, tokenStdin bool
}

func newBrokerAddCommand(g *globals) *cobra.Command {
	var a brokerAddCommand
	cmd := &cobra.Command{
		Use:   "add NAME URL",
		Short: "Add a broker, or change its address, credentials or namespaces",
		Long: `Store a broker's credentials on the hub, wait until the operator has read its catalog, and list its offerings.
The password or token comes from the standard input, so that no process list or shell history has it.

On a ServiceBroker that exists, what is not given stays, and the catalog is read again. A new URL needs
the credentials again. If new settings fail where the old ones worked, the old ones are put back.`,
		Example: `  davit broker add databases https://broker.example.com --username admin --password-stdin < password.txt
  davit broker add queues https://queues.internal --token-stdin --ca-file ca.pem --namespaces shop,billing < token.txt
  davit broker add queues https://queues.internal --namespaces '*'`,
		Args:              takes(2, 2),
		ValidArgsFunction: positions(g.completeKind("ServiceBroker")),
		RunE:              g.onHub(a.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&a.username, "username", "", "user `name` for the broker")
	flags.BoolVar(&a.passwordStdin, "password-stdin", false, "read that user's password from the standard input")
	flags.BoolVar(&a.tokenStdin, "token-stdin", false, "read a bearer token from the standard input instead")
	flags.StringVar(&a.caFile, "ca-file", "", "`file` with further certificate authorities for the broker, as PEM; an empty name removes them")
	flags.StringSliceVar(&a.change.Namespaces, "namespaces", nil, "the only `namespaces` that may use the broker, or * for all (default: all)")
	flags.StringVar(&a.change.SecretNamespace, "secret-namespace", "", "`namespace` of the Secret for the credentials (default: davit-system)")
	a.follow.add(cmd, "wait until the operator has read the catalog")
	return cmd
}

func (a *brokerAddCommand) run(cmd *cobra.Command, h hub, args []string) (err error) {
	in, out := &input{stdin: cmd.InOrStdin()}, cmd.OutOrStdout()
	a.change.Name, a.change.URL, a.change.Wait = args[0], args[1], a.follow.wait
	if cmd.Flags().Changed("namespaces") && len(a.change.Namespaces) == 0 {
		return errors.New("--namespaces names none: for all of them, give '*'")
	}
	if a.change.Credentials, err = a.readCredentials(cmd, in); err != nil {
		return err
	}
	if a.change.CABundle, err = a.readAuthorities(cmd, in); err != nil {
		return err
	}
	var (
		broker *v1alpha1.ServiceBroker
		added  bool
	)
	err = a.follow.watch(cmd, "Reading the catalog", "davit broker list", func(ctx context.Context, progress *view.Progress) (err error) {
		broker, added, err = h.backing().AddBroker(ctx, a.change, progress.Remark)
		return err
	})
	if err != nil {
		return err
	}
	if isCleartext(a.change.URL) {
		view.Warn(cmd.ErrOrStderr(), "over http://, the broker's password and the credentials of its services cross the network unencrypted")
	}
	summary, verb := backing.SummarizeBroker(broker), "Updated"
	if added {
		verb = "Added"
	}
	return a.follow.output.write(out, summary, func() {
		switch {
		case !a.follow.wait:
			view.Say(out, "%s ServiceBroker %s: see `davit broker list`.", verb, summary.Name)
		case len(summary.Offerings) == 0:
			view.Say(out, "%s ServiceBroker %s, whose catalog is empty.", verb, summary.Name)
		default:
			view.Say(out, "%s ServiceBroker %s, which offers:", verb, summary.Name)
			view.Offerings(out, summary.Offerings)
		}
	})
}

// readCredentials is nil if none are given.
func (a *brokerAddCommand) readCredentials(cmd *cobra.Command, in *input) (*backing.BrokerCredentials, error) {
	flags, flag := cmd.Flags(), "--password-stdin"
	if err := cmp.Or(atMostOne(flags, "password-stdin", "token-stdin"), atMostOne(flags, "username", "token-stdin")); err != nil {
		return nil, err
	}
	switch {
	case a.passwordStdin != (a.username != ""):
		return nil, errors.New("--username and --password-stdin need each other")
	case strings.Contains(a.username, ":"):
		return nil, errors.New("--username cannot have a colon: the password comes from the standard input")
	case a.tokenStdin:
		flag = "--token-stdin"
	case !a.passwordStdin && flags.Changed("secret-namespace"):
		return nil, errors.New("--secret-namespace needs --password-stdin or --token-stdin")
	case !a.passwordStdin:
		return nil, nil
	}
	if view.IsTerminal(in.stdin) {
		return nil, fmt.Errorf("%s takes a pipe or a file, as a terminal would show what is typed", flag)
	}
	data, err := in.read(flag, "-")
	if err != nil {
		return nil, err
	}
	switch secret := strings.TrimRight(string(data), "\r\n"); {
	case secret == "":
		return nil, fmt.Errorf("%s: the standard input is empty", flag)
	case strings.ContainsFunc(secret, unicode.IsControl):
		return nil, fmt.Errorf("%s: the standard input must be one line of UTF-8 text", flag)
	case a.tokenStdin:
		return &backing.BrokerCredentials{Token: secret}, nil
	default:
		return &backing.BrokerCredentials{Username: a.username, Password: secret}, nil
	}
}

// readAuthorities is nil if the flag is not given.
func (a *brokerAddCommand) readAuthorities(cmd *cobra.Command, in *input) (*string, error) {
	if a.caFile == "" {
		return given(cmd.Flags(), "ca-file", ""), nil
	}
	data, err := in.read("--ca-file", a.caFile)
	switch {
	case err != nil:
		return nil, err
	case bytes.Contains(data, []byte("PRIVATE KEY-----")):
		return nil, fmt.Errorf("--ca-file %s has a private key, which all who may read the ServiceBroker would see: give only certificates", a.caFile)
	case !x509.NewCertPool().AppendCertsFromPEM(data):
		return nil, fmt.Errorf("--ca-file %s has no certificate in PEM form", a.caFile)
	}
	return new(string(data)), nil
}

// isCleartext reports whether requests to a URL leave the machine without TLS.
func isCleartext(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.Scheme == "http" && u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback()
}
