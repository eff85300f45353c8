package cli

import (
	"testing"

	"github.com/davit-io/davit/internal/content/remote/remotetest"
)

func TestUninstallRefusesWhatIsStillNeeded(t *testing.T) {
	u := newUser(t)
	chart := remotetest.Chart(t, "web", "1.0.0")
	u.ok("install", "db", chart)
	u.ok("install", "web", chart, "--depends-on", "db")
	u.writesNothing(func() { wantText(t, u.fails("uninstall", "db"), "still needed by Instance web", "--wait=false") })
	u.ok("uninstall", "db", "--wait=false")
	u.ok("uninstall", "web")
	u.kubectl("wait", "--for=delete", "instance/db", "--timeout=3m")
}
