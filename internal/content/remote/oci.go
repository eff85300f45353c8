package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	orascontent "oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	orasremote "oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/content/archive"
)

const (
	helmConfigType  = "application/vnd.cncf.helm.config.v1+json"
	chartLayerType  = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	legacyLayerType = "application/tar+gzip"

	maxManifestSize = 4 << 20
	// maxIndexed is how many manifests of an index are searched for a chart.
	maxIndexed = 32
)

var (
	errNoChart     = permanentf("it is not a Helm chart, but a container image or another artifact")
	errBadManifest = permanentf("the registry sent no valid manifest")
)

// A tag cannot hold a +, so Helm writes _ for it.
func tagOf(version string) string { return strings.ReplaceAll(version, "+", "_") }

func versionOf(tag string) string {
	if version := strings.ReplaceAll(tag, "_", "+"); isFullVersion(version) {
		return version
	}
	return tag
}

// An ociSource is a source with the tag and digest of its URL merged into its version and digest.
type ociSource struct {
	repository      registry.Reference
	version, digest string
	// exact means that version names one tag.
	exact bool
}

func splitOCI(raw string) (repository, tag, digest string) {
	repository, digest, _ = strings.Cut(strings.TrimRight(raw, "/"), "@")
	if colon := strings.LastIndex(repository, ":"); colon > strings.LastIndex(repository, "/") && strings.Count(repository, "/") > 2 {
		return repository[:colon], repository[colon+1:], digest
	}
	return repository, "", digest
}

func withoutTag(raw string) string {
	if !strings.HasPrefix(raw, "oci://") {
		return raw
	}
	repository, _, _ := splitOCI(raw)
	return repository
}

func parseOCI(source v1alpha1.ChartSource) (ociSource, error) {
	repository, tag, digest := splitOCI(source.URL)
	_, name, _ := strings.Cut(repository, "://")
	reference, err := registry.ParseReference(name)
	switch {
	// The parser would take a second tag, which nothing reads.
	case err != nil || name != reference.Registry+"/"+reference.Repository:
		return ociSource{}, permanentf("the URL must have the form oci://host/path/chart, in lower case")
	case source.Name != "":
		return ociSource{}, permanentf("a chart in an OCI registry is named by its URL alone: put the name at its end")
	case tag != "" && !satisfies(versionOf(tag), versionOf(source.Version)):
		return ociSource{}, permanentf("the URL's tag %s and the version %s disagree", tag, source.Version)
	case digest != "" && source.Digest != "" && digest != source.Digest:
		return ociSource{}, permanentf("the URL's digest and the digest %s disagree", source.Digest)
	}
	parsed := ociSource{
		repository: reference,
		version:    versionOf(cmp.Or(tag, source.Version)),
		digest:     cmp.Or(digest, source.Digest),
	}
	parsed.exact = tag != "" || !isRange(parsed.version)
	return parsed, parsed.check()
}

func (s ociSource) check() error {
	if s.digest != "" && (registry.Reference{Reference: s.digest}).ValidateReferenceAsDigest() != nil {
		return permanentf("%q is not a digest: expected sha256: and 64 hexadecimal digits", s.digest)
	}
	if s.exact && (registry.Reference{Reference: tagOf(s.version)}).ValidateReferenceAsTag() != nil {
		return permanentf("%q is neither a version, a range such as ^1.2, nor a tag", s.version)
	}
	return nil
}

func pullOCI(ctx context.Context, source v1alpha1.ChartSource, credentials Credentials) (*Pulled, error) {
	wanted, err := parseOCI(source)
	if err != nil {
		return nil, err
	}
	address := &url.URL{Scheme: "https", Host: wanted.repository.Host()}
	if source.PlainHTTP {
		address.Scheme = "http"
	}
	borrowed, err := credentials.borrow(ctx, &url.URL{Scheme: address.Scheme, Host: address.Host, Path: "/" + wanted.repository.Repository})
	if err != nil {
		return nil, err
	}
	if borrowed == auth.EmptyCredential {
		return pullFromRegistry(ctx, address, wanted, source.PassCredentials, credentials)
	}
	// The login is not the source's own, so the source cannot have it passed on.
	pulled, err := pullFromRegistry(ctx, address, wanted, false, Credentials{Username: borrowed.Username, Password: borrowed.Password})
	if err != nil && classify(err).remedy == newCredentials {
		return nil, &failure{message: classify(err).message + " (the AWS identity's)", remedy: newRights, cause: err}
	}
	return pulled, err
}

func pullFromRegistry(ctx context.Context, address *url.URL, wanted ociSource, passCredentials bool, credentials Credentials) (*Pulled, error) {
	web, err := newSite(address, passCredentials, credentials)
	if err != nil {
		return nil, err
	}
	defer web.close()
	login, err := credentials.login(ctx, address.Host)
	if err != nil {
		return nil, err
	}
	if (login.Username == "") != (login.Password == "") && login.RefreshToken == "" && login.AccessToken == "" {
		return nil, badCredentials("a registry needs both a username and a password")
	}
	client := &auth.Client{Client: web.client(), Cache: auth.NewCache(), Credential: auth.StaticCredential(address.Host, login)}
	client.SetUserAgent(userAgent)
	repository := &orasremote.Repository{Reference: wanted.repository, Client: client, PlainHTTP: address.Scheme == "http"}
	if wanted.digest != "" {
		return pullByDigest(ctx, repository, wanted)
	}
	return pullByVersion(ctx, repository, wanted)
}

func pullByVersion(ctx context.Context, repository *orasremote.Repository, wanted ociSource) (*Pulled, error) {
	version := wanted.version
	if !wanted.exact {
		versions, err := listVersions(ctx, repository, wanted.version)
		if err != nil {
			return nil, err
		}
		if version, err = pick(versions, wanted.version); err != nil {
			return nil, err
		}
	}
	pulled, err := fetchChart(ctx, repository, tagOf(version))
	if err != nil {
		return nil, err
	}
	pulled.Version = version
	return pulled, nil
}

// pullByDigest accepts a version that the chart itself has even if its tag has moved on, which is what a digest is for.
func pullByDigest(ctx context.Context, repository *orasremote.Repository, wanted ociSource) (*Pulled, error) {
	pulled, err := fetchChart(ctx, repository, wanted.digest)
	if err != nil {
		return nil, err
	}
	if satisfies(pulled.Version, wanted.version) {
		if wanted.exact {
			pulled.Version = wanted.version
		}
		return pulled, nil
	}
	tagged, err := repository.Resolve(ctx, tagOf(wanted.version))
	if err != nil && !errors.Is(err, errdef.ErrNotFound) && !errors.Is(err, errdef.ErrInvalidReference) {
		return nil, err
	}
	if tagged.Digest.String() != wanted.digest {
		return nil, permanentf("version and digest disagree: %s is version %s, not %s", wanted.digest, pulled.Version, wanted.version)
	}
	pulled.Version = wanted.version
	return pulled, nil
}

// listVersions leaves out tags such as dates and build numbers, which would pass for very high versions.
func listVersions(ctx context.Context, repository *orasremote.Repository, wanted string) ([]string, error) {
	var versions []string
	seen := 0
	err := repository.Tags(ctx, "", func(tags []string) error {
		if seen += len(tags); seen > MaxTags {
			return permanentf("the chart has more tags than the limit of %d: give an exact version", MaxTags)
		}
		for _, tag := range tags {
			if version := versionOf(tag); isFullVersion(version) || version == wanted {
				versions = append(versions, version)
			}
		}
		return nil
	})
	return versions, err
}

func fetchChart(ctx context.Context, repository *orasremote.Repository, reference string) (*Pulled, error) {
	descriptor, body, err := repository.FetchReference(ctx, reference)
	if errors.Is(err, errdef.ErrNotFound) {
		return nil, permanentf("the registry has no such chart at %s", versionOf(reference))
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = body.Close() }()
	if descriptor.Size > maxManifestSize {
		return nil, permanentf("the manifest is larger than the limit of %d MiB", maxManifestSize>>20)
	}
	manifest, err := orascontent.ReadAll(body, descriptor)
	if err != nil {
		return nil, brokeOff("the manifest", err)
	}
	layer, err := findChartLayer(ctx, repository, manifest)
	if err != nil {
		return nil, err
	}
	tgz, err := orascontent.FetchAll(ctx, repository.Blobs(), layer)
	if err != nil {
		return nil, brokeOff("the archive", err)
	}
	return unpack(tgz, descriptor.Digest.String())
}

// findChartLayer also looks through an image index, as Helm does. It takes the first chart there.
func findChartLayer(ctx context.Context, repository *orasremote.Repository, data []byte) (ocispec.Descriptor, error) {
	var listing ocispec.Index
	if json.Unmarshal(data, &listing) != nil || len(listing.Manifests) == 0 {
		return chartLayer(data)
	}
	for _, entry := range listing.Manifests[:min(len(listing.Manifests), maxIndexed)] {
		if entry.MediaType != ocispec.MediaTypeImageManifest {
			continue
		}
		if entry.Digest.Validate() != nil || entry.Size < 0 || entry.Size > maxManifestSize {
			return ocispec.Descriptor{}, errBadManifest
		}
		manifest, err := orascontent.FetchAll(ctx, repository.Manifests(), entry)
		if err != nil {
			return ocispec.Descriptor{}, brokeOff("the manifest", err)
		}
		if layer, err := chartLayer(manifest); !errors.Is(err, errNoChart) {
			return layer, err
		}
	}
	return ocispec.Descriptor{}, errNoChart
}

func chartLayer(data []byte) (ocispec.Descriptor, error) {
	var manifest ocispec.Manifest
	if json.Unmarshal(data, &manifest) != nil {
		return ocispec.Descriptor{}, errBadManifest
	}
	at := slices.IndexFunc(manifest.Layers, func(layer ocispec.Descriptor) bool {
		return layer.MediaType == chartLayerType || (layer.MediaType == legacyLayerType && manifest.Config.MediaType == helmConfigType)
	})
	switch {
	case at < 0:
		return ocispec.Descriptor{}, errNoChart
	case manifest.Layers[at].Digest.Validate() != nil || manifest.Layers[at].Size < 0:
		return ocispec.Descriptor{}, errBadManifest
	case manifest.Layers[at].Size > archive.MaxArchiveSize:
		return ocispec.Descriptor{}, permanentf("the archive is larger than the limit of %d MiB", archive.MaxArchiveSize>>20)
	}
	return manifest.Layers[at], nil
}
