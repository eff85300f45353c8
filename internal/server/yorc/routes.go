package yorc

import (
	"context"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/davit-io/davit/api/davit/v1alpha1"
	"github.com/davit-io/davit/internal/server"
)

type handler func(*call, context.Context) (reply, error)

// A route is one method on one path.
type route struct {
	method, path string
	handle       handler
	// takes are the media types of its body, if it insists on any.
	takes []string
}

const (
	get, post, put, del = http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete

	deploymentPath = "/deployments/{id}"
	instancePath   = deploymentPath + "/nodes/{node}/instances/{instance}"
	taskPath       = deploymentPath + "/tasks/{task}"
	purgePath      = deploymentPath + "/purge"
)

var (
	archiveTypes = []string{"application/zip", "application/yaml", "application/x-yaml", "text/yaml"}
	jsonTypes    = []string{jsonType}
)

// Routes lists the API's, as the patterns of a mux.
func Routes() (patterns []string) {
	for _, r := range routes {
		patterns = append(patterns, r.method+" "+r.path)
	}
	return patterns
}

var routes = []route{
	{get, "/server/info", (*call).info, nil},
	{get, "/server/health", (*call).health, nil},

	{post, "/deployments", (*call).deploy, archiveTypes},
	{put, deploymentPath, (*call).deploy, archiveTypes},
	{http.MethodPatch, deploymentPath, (*call).update, nil},
	{get, "/deployments", (*call).listDeployments, nil},
	{get, deploymentPath, of((*call).getDeployment), nil},
	{del, deploymentPath, of((*call).undeploy), nil},
	{post, purgePath, (*call).purge, nil},

	{get, deploymentPath + "/nodes/{node}", of((*call).getNode), nil},
	{get, instancePath, of((*call).getInstance), nil},
	{get, instancePath + "/attributes", of((*call).listAttributes), nil},
	{get, instancePath + "/attributes/{name}", of((*call).getAttribute), nil},
	{get, deploymentPath + "/outputs", of((*call).listOutputs), nil},
	{get, deploymentPath + "/outputs/{name}", of((*call).getOutput), nil},

	{post, deploymentPath + "/scale/{node}", of((*call).scale), nil},
	{post, deploymentPath + "/custom", of((*call).command), jsonTypes},
	{get, deploymentPath + "/workflows", of((*call).listWorkflows), nil},
	{get, deploymentPath + "/workflows/{name}", of((*call).getWorkflow), nil},
	{post, deploymentPath + "/workflows/{name}", of((*call).execute), nil},

	{get, taskPath, of((*call).getTask), nil},
	{del, taskPath, of((*call).cancelTask), nil},
	{put, taskPath, of((*call).resumeTask), nil},
	{get, taskPath + "/steps", of((*call).listSteps), nil},
	// The name of an inlined step has a slash, which the CLI does not escape.
	{put, taskPath + "/steps/{step...}", of((*call).markStep), jsonTypes},

	{get, "/events", events.serve, nil},
	{get, "/logs", logs.serve, nil},
	{get, deploymentPath + "/events", events.serve, nil},
	{get, deploymentPath + "/logs", logs.serve, nil},
}

// of gives a handler the path's deployment.
func of(handle func(*call, context.Context, *v1alpha1.Topology) (reply, error)) handler {
	return func(c *call, ctx context.Context) (reply, error) {
		t, err := c.topology(ctx, c.request.PathValue("id"))
		if err != nil {
			return reply{}, err
		}
		return handle(c, ctx, t)
	}
}

func (route route) negotiate(r *http.Request) error {
	// `yorc deployments info -f` repeats the header.
	if (r.Method == get || route.path == purgePath) && !acceptsJSON(strings.Join(r.Header.Values("Accept"), ",")) {
		return server.Refuse(http.StatusNotAcceptable, "the answer is %s, which the header Accept does not allow", jsonType)
	}
	if given, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); route.takes != nil && !slices.Contains(route.takes, given) {
		return server.Refuse(http.StatusUnsupportedMediaType, "the header Content-Type must be %s", route.takes[0])
	}
	return nil
}

func acceptsJSON(accept string) bool {
	return accept == "" || slices.ContainsFunc(strings.Split(accept, ","), func(item string) bool {
		name, _, _ := strings.Cut(item, ";")
		return slices.Contains([]string{jsonType, "application/*", "*/*"}, strings.ToLower(strings.TrimSpace(name)))
	})
}
