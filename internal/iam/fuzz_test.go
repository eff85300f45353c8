package iam

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// A rule allows what it spells, and another account or name only through a star.
func FuzzParseClusterRules(f *testing.F) {
	for _, seed := range []string{"arn:aws:eks:eu-west-1:111122223333:cluster/prod", "arn:aws-cn:eks:*:*:cluster/a-*", "arn:aws:eks:*:*:cluster/[a", "arn:aws:eks:::cluster/a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := ParseClusterRules([]string{text})
		if err != nil {
			return
		}
		spelt, err := arn.Parse(strings.ReplaceAll(text, "*", "x"))
		if err != nil || !rules.allow(spelt) {
			t.Fatalf("%q does not allow %s: %v", text, spelt, err)
		}
		account, name := spelt, spelt
		account.AccountID += "0"
		name.Resource += "."
		if rules.allow(account) != strings.Contains(text, ":*:cluster/") || rules.allow(name) != strings.HasSuffix(text, "*") {
			t.Errorf("%q allows %s: %t, and %s: %t", text, account, rules.allow(account), name, rules.allow(name))
		}
	})
}

// A rule allows only the namespaces that it lists, and only at or below its path in ECR.
func FuzzParseRegistryRules(f *testing.F) {
	for _, seed := range []string{registry + "=shop", "oci://" + registry + "/charts/=bank,*", registry + "/charts/w=shop", registry + "/charts/*=*", "=*"} {
		f.Add(seed, "shop", registry+"/charts/web")
	}
	f.Fuzz(func(t *testing.T, text, namespace, repository string) {
		rules, err := ParseRegistryRules([]string{text})
		if err != nil {
			return
		}
		place, list, _ := strings.Cut(strings.TrimPrefix(text, "oci://"), "=")
		wanted, given := strings.Split(strings.TrimSuffix(place, "/"), "/"), strings.Split(repository, "/")
		listed := slices.ContainsFunc(strings.Split(list, ","), func(name string) bool { return name == namespace || name == "*" })
		if want := listed && slices.Equal(wanted, given[:min(len(wanted), len(given))]); rules.allow(namespace, repository) != want {
			t.Errorf("%q allows %q to %q: %t", text, repository, namespace, !want)
		}
	})
}

// A request that is understood and checked has nothing that could change the host or the path of a call to AWS.
func FuzzReadCommand(f *testing.F) {
	f.Add("aws", "eks get-token --cluster-name prod --role arn:aws:iam::111122223333:role/a", "eu-west-1")
	f.Add("aws", "--region a.example/ eks get-token --cluster-name prod", "")
	f.Add("aws", "eks get-token --cluster-name ../prod", "")
	f.Add(`C:\aws-iam-authenticator.exe`, "token -i prod -s x --cache", "eu-west-1@a")
	f.Fuzz(func(t *testing.T, command, line, region string) {
		r, ok := ReadCommand(&clientcmdapi.ExecConfig{Command: command, Args: strings.Fields(line), Env: []clientcmdapi.ExecEnvVar{{Name: "AWS_REGION", Value: region}}})
		if !ok || r.check() != nil {
			return
		}
		for _, part := range []string{r.Cluster, r.Region} {
			if url.QueryEscape(part) != part || strings.Contains(part, ".") || !strings.Contains(line+region, part) {
				t.Errorf("%s %s gives %+v", command, line, r)
			}
		}
		if r.Cluster == "" || (r.Role == "") != (r.claim().AccountID == "") {
			t.Errorf("%s %s claims %s", command, line, r.claim())
		}
	})
}
