package lower

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/internal/tosca/document"
	"github.com/davit-io/davit/internal/tosca/model"
	"github.com/davit-io/davit/internal/tosca/names"
)

// pullSecretOf names the Secret for an image's repository. One without a credential has none.
func (t *Topology) pullSecretOf(n *node, image model.Artifact) string {
	repository := image.Repository.Text()
	if len(t.source.Repositories[repository].Get("credential").Entries()) == 0 {
		return ""
	}
	if n.role == legacyContainer {
		repository = t.options.LegacyPrefix + repository
	}
	if name := strings.ToLower(repository); len(validation.IsDNS1123Subdomain(name)) == 0 {
		return name
	}
	return names.Object(repository)
}

func (c *compilation) notePullSecret(r *reading, n *node, image model.Artifact) {
	repository, declared := c.source.Repositories[image.Repository.Text()]
	if image.Repository != nil && !declared {
		c.warnings.Add(image.Repository, "the repository %s is not declared, so the image is pulled without a credential", image.Repository)
	}
	name := c.pullSecretOf(n, image)
	if name == "" {
		return
	}
	if other := c.pullSecrets[name]; other != nil && other != repository {
		r.fail(repository, "the repositories %s and %s would share the Secret %s: rename one", other.Key(), repository.Key(), name)
	}
	c.pullSecrets[name], c.byName[n.Unit].UsesShared = repository, true
}

func (s *session) renderShared() (Rendering, error) {
	var secrets []runtime.Object
	for _, name := range slices.Sorted(maps.Keys(s.t.pullSecrets)) {
		config, err := s.dockerConfig(s.t.pullSecrets[name])
		if err != nil {
			return Rendering{}, err
		}
		secrets = append(secrets, s.secret(name, corev1.SecretTypeDockerConfigJson, map[string]string{corev1.DockerConfigJsonKey: config}))
	}
	objects, err := toObjects(secrets...)
	return s.finish(objects, ""), err
}

func (s *session) dockerConfig(repository *document.Node) (string, error) {
	credential := repository.Get("credential")
	if kind := credential.Get("token_type"); kind != nil && kind.Text() != "password" {
		return "", kind.Errorf("a registry's credential must be of the type password, not %s", kind)
	}
	var fields [3]string
	for i, expr := range []*document.Node{repository.Get("url"), credential.Get("user"), credential.Get("token")} {
		value, err := s.Text(expr, nil, nil)
		switch {
		case err != nil:
			return "", err
		case value.Pending:
			return "", expr.Errorf("a repository cannot use a run-time attribute")
		case s.secretErr != nil:
			return "", expr.Errorf("%v", s.secretErr)
		}
		fields[i] = s.revealer().Replace(value.String())
	}
	address, user, token := fields[0], fields[1], fields[2]
	if address == "" {
		return "", repository.Errorf("a repository with a credential needs a url")
	}
	entry := map[string]string{"username": user, "password": token, "auth": base64.StdEncoding.EncodeToString([]byte(user + ":" + token))}
	auths := map[string]map[string]string{address: entry}
	if parsed, err := url.Parse(address); err == nil && cmp.Or(parsed.Host, parsed.Path) == "hub.docker.com" {
		// That is Docker Hub's web site. A kubelet looks for its registry.
		auths["https://index.docker.io/v1/"] = entry
	}
	var config strings.Builder
	encoder := json.NewEncoder(&config)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(map[string]map[string]map[string]string{"auths": auths})
	return config.String(), err
}
