package iam

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/config"
)

// An answering is STS in memory: whatever host a request names, nothing is resolved or dialled.
type answering struct{ calls []string }

func (a *answering) Do(r *http.Request) (*http.Response, error) {
	action := r.PostFormValue("Action")
	a.calls = append(a.calls, action+" at "+r.URL.Host)
	body := fmt.Sprintf(`<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>dummy</AccessKeyId><SecretAccessKey>dummy</SecretAccessKey>
<SessionToken>dummy</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`, action)
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func TestKeysComeFromTheEndpointThatIsSet(t *testing.T) {
	token, profiles := filepath.Join(t.TempDir(), "token"), filepath.Join(t.TempDir(), "config")
	const role = "role_arn = arn:aws:iam::111122223333:role/davit\n"
	for path, text := range map[string]string{
		token:    "dummy",
		profiles: "[profile pod]\n" + role + "web_identity_token_file = " + token + "\n[profile chained]\n" + role + "source_profile = pod\n",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "") // so that it is restored
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range map[string]string{
		"AWS_REGION": "eu-west-1", "AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_CONFIG_FILE": profiles, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	// The second is set beside the first.
	for i, variable := range []string{"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_STS"} {
		host := fmt.Sprint("127.0.0.1:", i+1)
		t.Setenv(variable, "http://"+host)
		var service answering
		settings, err := LoadSettings(t.Context(), config.WithSharedConfigProfile("chained"), config.WithHTTPClient(&service))
		if err == nil {
			_, err = settings.Credentials.Retrieve(t.Context())
		}
		if want := []string{"AssumeRoleWithWebIdentity at " + host, "AssumeRole at " + host}; err != nil || !slices.Equal(service.calls, want) {
			t.Errorf("with %s: got %q, %v; want %q", variable, service.calls, err, want)
		}
	}
}
