package kubeconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Programs are the command lines that a kubeconfig may run, each as "[NAME=VALUE ...] PROGRAM [ARGUMENT ...]".
//
// PROGRAM must be spelt as in the kubeconfig, so that "aws" does not allow "/tmp/aws". Alone, it may get any arguments.
// "*" stands for one plain argument or value. A variable must be named, since many make a program load or run another.
type Programs []string

// harmless variables choose among what the machine is set up for. EKS's tools write them.
var harmless = []string{"AWS_PROFILE=*", "AWS_REGION=*", "AWS_DEFAULT_REGION=*", "AWS_STS_REGIONAL_ENDPOINTS=*"}

// plain is a name or an ARN, but no flag, absolute path or URL.
var plain = regexp.MustCompile(`^\w[\w.:@+=,-]*(/\w[\w.:@+=,-]*)*$`)

func (p Programs) check(exec *clientcmdapi.ExecConfig) error {
	fault := "is not allowed: allow it with --allow-exec"
	for _, rule := range p {
		words := strings.Fields(rule)
		at := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
		if at < 0 || words[at] != exec.Command {
			continue
		}
		variables, arguments := slices.Concat(words[:at], harmless), words[at+1:]
		refused := slices.IndexFunc(exec.Env, func(v clientcmdapi.ExecEnvVar) bool { return !sets(variables, v) })
		switch {
		case len(arguments) > 0 && !slices.EqualFunc(arguments, exec.Args, matches):
			fault = "--allow-exec allows only with other arguments"
		case refused >= 0:
			name, _, _ := strings.Cut(exec.Env[refused].Name, "=")
			fault = fmt.Sprintf("--allow-exec does not allow with that value of the variable %.80q", name)
		default:
			return nil
		}
	}
	return fmt.Errorf("runs the program %.200q, which %s", exec.Command, fault)
}

func sets(variables []string, v clientcmdapi.ExecEnvVar) bool {
	return slices.ContainsFunc(variables, func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return name == v.Name && matches(value, v.Value)
	})
}

func matches(pattern, word string) bool {
	if pattern == "*" {
		return plain.MatchString(word)
	}
	return pattern == word
}
