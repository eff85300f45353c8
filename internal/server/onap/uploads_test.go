package onap

import (
	"net/http"
	"slices"
	"testing"

	"github.com/davit-io/davit/internal/server"
	"github.com/davit-io/davit/internal/server/servertest"
)

func TestUploadsTakeTurns(t *testing.T) {
	for _, path := range []string{definitionPath, profilePath, templatePath} {
		upload := routes[slices.IndexFunc(routes, func(r route) bool { return r.path == path+"/content" })]
		servertest.TakesTurns(t, func(uploads server.Uploads) http.HandlerFunc {
			return func(w http.ResponseWriter, r *http.Request) {
				_, err := upload.handle(r.Context(), &call{api: &api{uploads: uploads}, request: r}, w)
				writeError(w, err)
			}
		})
	}
}
