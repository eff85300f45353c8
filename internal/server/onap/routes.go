package onap

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/davit-io/davit/internal/server"
)

// A route is one method on one path. The OpenAPI document is made from the same values that are served.
type route struct {
	method, path string
	// code is the status of a success.
	code    int
	summary string
	// query names the parameters. A star marks one that is required.
	query   []string
	in, out reflect.Type
	handle  func(context.Context, *call, http.ResponseWriter) (any, error)
}

func on[In, Out any](method, path string, code int, handle func(*call, context.Context, In) (Out, error), summary string, query ...string) route {
	return route{
		method: method, path: path, code: code, summary: summary, query: query, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out](),
		handle: func(ctx context.Context, c *call, w http.ResponseWriter) (any, error) {
			var in In
			if _, large := any(in).(upload); large {
				done, err := c.uploads.Await(w, c.request)
				if err != nil {
					return nil, server.WithStatus(http.StatusServiceUnavailable, err)
				}
				defer done()
			}
			if err := read(w, c.request, &in); err != nil {
				return nil, err
			}
			return handle(c, ctx, in)
		},
	}
}

// wildcard spells a parameter as the mux wants it.
func wildcard(name string) string { return strings.ReplaceAll(name, "-", "_") }

func (r route) pattern() string {
	segments := strings.Split(r.path, "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			segments[i] = wildcard(segment)
		}
	}
	return r.method + " " + strings.Join(segments, "/")
}

const (
	get, post, put, del              = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete
	ok, created, accepted, noContent = http.StatusOK, http.StatusCreated, http.StatusAccepted, http.StatusNoContent

	connectionPath   = "/v1/connectivity-info/{cloud-region}"
	definitionPath   = "/v1/rb/definition/{rb-name}/{rb-version}"
	profilePath      = definitionPath + "/profile/{profile-name}"
	templatePath     = definitionPath + "/config-template/{template-name}"
	instancePath     = "/v1/instance/{id}"
	subscriptionPath = instancePath + "/status/subscription/{name}"
	healthcheckPath  = instancePath + "/healthcheck/{healthcheck-id}"
	configPath       = instancePath + "/config/{config-name}"
	workloadsPath    = "/{cloud-owner}/{cloud-region}/infra_workload"
)

var routes = []route{
	on(get, "/v1/healthcheck", ok, (*call).health, "Check that the hub answers"),

	on(post, "/v1/connectivity-info", created, (*call).createConnection, "Add a region, with its kubeconfig"),
	on(get, connectionPath, ok, (*call).getConnection, "Read a region"),
	on(del, connectionPath, noContent, (*call).deleteConnection, "Remove a region"),

	on(post, "/v1/rb/definition", created, (*call).createDefinition, "Create a definition, and its profile named default"),
	on(get, "/v1/rb/definition", ok, (*call).listDefinitions, "List the definitions"),
	on(get, "/v1/rb/definition/{rb-name}", ok, (*call).listDefinitions, "List the versions of a definition"),
	on(get, definitionPath, ok, (*call).getDefinition, "Read a definition"),
	on(put, definitionPath, created, (*call).updateDefinition, "Replace a definition's metadata"),
	on(del, definitionPath, noContent, (*call).deleteDefinition, "Delete a definition, and its profile named default"),
	on(post, definitionPath+"/content", ok, (*call).uploadDefinition, "Upload a definition's chart"),

	on(post, definitionPath+"/profile", created, (*call).createProfile, "Create a profile"),
	on(get, definitionPath+"/profile", ok, (*call).listProfiles, "List a definition's profiles"),
	on(get, profilePath, ok, (*call).getProfile, "Read a profile"),
	on(put, profilePath, ok, (*call).updateProfile, "Replace a profile's metadata"),
	on(del, profilePath, noContent, (*call).deleteProfile, "Delete a profile"),
	on(post, profilePath+"/content", ok, (*call).uploadProfile, "Upload a profile's manifest, values and files"),

	on(post, definitionPath+"/config-template", created, (*call).createTemplate, "Create a config template"),
	on(get, definitionPath+"/config-template", ok, (*call).listTemplates, "List a definition's config templates"),
	on(get, templatePath, ok, (*call).getTemplate, "Read a config template"),
	on(put, templatePath, created, (*call).updateTemplate, "Change a config template's description"),
	on(del, templatePath, noContent, (*call).deleteTemplate, "Delete a config template"),
	on(post, templatePath+"/content", ok, (*call).uploadTemplate, "Upload a config template's chart"),

	on(post, "/v1/instance", created, (*call).createInstance, "Create an instance"),
	on(get, "/v1/instance", ok, (*call).listInstances, "List the instances", "rb-name", "rb-version", "profile-name"),
	on(get, instancePath, ok, (*call).getInstance, "Read an instance; full=true adds its state, hooks and timeouts", "full"),
	on(post, instancePath+"/upgrade", created, (*call).upgradeInstance, "Upgrade an instance, or move it to another region"),
	on(del, instancePath, accepted, (*call).deleteInstance, "Delete an instance"),

	on(get, instancePath+"/status", ok, (*call).status, "Read an instance's objects, and whether they are ready"),
	on(get, instancePath+"/query", ok, (*call).queryInstance, "Find objects of an instance", "*ApiVersion", "*Kind", "Name", "Labels"),
	on(get, "/v1/query", ok, (*call).queryRegion, "Find objects in a region", "*CloudRegion", "*ApiVersion", "*Kind", "Namespace", "Name", "Labels"),

	on(post, instancePath+"/status/subscription", created, (*call).createSubscription, "Subscribe to an instance's changes"),
	on(get, instancePath+"/status/subscription", ok, (*call).listSubscriptions, "List an instance's subscriptions"),
	on(get, subscriptionPath, ok, (*call).getSubscription, "Read a subscription"),
	on(put, subscriptionPath, ok, (*call).updateSubscription, "Replace a subscription"),
	on(del, subscriptionPath, accepted, (*call).deleteSubscription, "Delete a subscription"),

	on(post, instancePath+"/healthcheck", created, (*call).startHealthcheck, "Run an instance's tests"),
	on(get, instancePath+"/healthcheck", ok, (*call).listHealthchecks, "List an instance's healthchecks and hooks"),
	on(get, healthcheckPath, ok, (*call).getHealthcheck, "Read a healthcheck"),
	on(del, healthcheckPath, accepted, (*call).deleteHealthcheck, "Delete a healthcheck and its tests' objects"),

	on(post, instancePath+"/config", created, (*call).createConfig, "Create a config"),
	on(get, instancePath+"/config", ok, (*call).listConfigs, "List an instance's configs"),
	on(get, configPath, ok, (*call).getConfig, "Read a config's present version"),
	on(put, configPath, created, (*call).updateConfig, "Add a version to a config"),
	on(del, configPath, accepted, (*call).deleteConfig, "Undo and delete a config; deleteConfigOnly=true leaves it in force", "deleteConfigOnly"),
	on(post, configPath+"/delete", ok, (*call).disableConfig, "Add a version that has no effect"),
	on(post, configPath+"/rollback", ok, (*call).rollBackConfig, "Go back to a version, and drop the later ones"),
	on(get, configPath+"/version", ok, (*call).listVersions, "List a config's versions"),
	on(get, configPath+"/version/{config-version}", ok, (*call).getVersion, "Read a version"),
	on(post, configPath+"/tagit", ok, (*call).tagConfig, "Tag the present version"),
	on(get, configPath+"/tag", ok, (*call).listTags, "List a config's tags"),
	on(get, configPath+"/tag/{config-tag}", ok, (*call).getTag, "Read a tagged version"),

	on(post, workloadsPath, created, (*call).createWorkload, "Create an instance, as a Heat stack"),
	on(get, workloadsPath, ok, (*call).findWorkload, "Find an instance by its stack's name", "name"),
	on(get, workloadsPath+"/{id}", ok, (*call).getWorkload, "Check that an instance exists"),
	on(del, workloadsPath+"/{id}", accepted, (*call).deleteWorkload, "Delete an instance"),
}
