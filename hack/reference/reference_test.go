package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestAPIPage(t *testing.T) {
	p, err := apiPage("../../api/...")
	if err != nil {
		t.Fatal(err)
	}
	checkPage(t, p,
		"Kinds: [Bundle](#bundle), [Cluster](#cluster), ",
		"| `kubeconfig` | [KubeconfigRef](#kubeconfigref) | Kubeconfig is where the credentials are. | required |",
		"| `conditions` | list of Condition |",
		"| at least 1; at most 256 |",
		"Rules: one of `Ready`, `Jobs`, `None`.",
		"set either url or content",
		`/webhooks/\*/clientConfig`,
		"### InventoryEntry\n\nAn InventoryEntry is an object of the release.\n\n| Field | Type | Meaning | Rules |\n| --- | --- | --- | --- |\n| `group` |",
	)
}

func TestCLIPage(t *testing.T) {
	run := func(*cobra.Command, []string) {}
	root, parent := &cobra.Command{Use: "tool"}, &cobra.Command{Use: "box", Short: "Handle boxes"}
	child := &cobra.Command{Use: "open NAME", Short: "Open <NAME> as `a*` does", Run: run}
	child.Flags().StringP("output", "o", "json", "`format`: json|yaml")
	parent.AddCommand(child, &cobra.Command{Use: "secret", Hidden: true, Run: run})
	root.AddCommand(parent)

	p := cliPage(root)
	checkPage(t, p,
		"| [tool box open](#tool-box-open) | Open \\<NAME> as `a*` does |",
		"```\ntool box open NAME [flags]\n```",
		"| `-o, --output format` | format: json\\|yaml | `json` |",
	)
	if strings.Contains(string(p.bytes()), "secret") {
		t.Error("the page shows a hidden command")
	}
}

// checkPage wants each of the passages, and a heading for each link.
func checkPage(t *testing.T, p *page, passages ...string) {
	t.Helper()
	text := string(p.bytes())
	for _, match := range regexp.MustCompile(`\[([\w ]+)\]\(#`).FindAllStringSubmatch(text, -1) {
		passages = append(passages, "# "+match[1]+"\n")
	}
	for _, passage := range passages {
		if !strings.Contains(text, passage) {
			t.Errorf("the page lacks %q", passage)
		}
	}
}
