package autoscaling

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

const maxRequest = 1 << 20

// A Call is one request.
type Call struct {
	Action string
	// IDs are the instances that it names.
	IDs  []string
	Form url.Values
	At   time.Time
	// Fault is nil if it succeeded.
	Fault *Fault
}

// IsWrite reports whether it asks for a change.
func (c Call) IsWrite() bool { return !strings.HasPrefix(c.Action, "Describe") }

// A Fault is an error as AWS answers it.
type Fault struct {
	Code    string
	Message string
	// Status is 400 if it is zero.
	Status int `xml:"-"`
	// Acts lets an intercepted call take effect before its answer is replaced.
	Acts bool `xml:"-"`
}

func faultf(code, format string, args ...any) *Fault {
	return &Fault{Code: code, Message: fmt.Sprintf(format, args...)}
}

// An action is one call of the API. Its result is encoded as XML.
type action struct {
	ec2 bool
	do  func(*Cloud, Call) (result any, fault *Fault)
}

var actions = map[string]action{
	"DescribeAutoScalingGroups":           {do: (*Cloud).describeGroups},
	"DescribeScalingActivities":           {do: (*Cloud).describeActivities},
	"EnterStandby":                        {do: (*Cloud).enterStandby},
	"TerminateInstanceInAutoScalingGroup": {do: (*Cloud).terminate},
	"DescribeInstances":                   {ec2: true, do: (*Cloud).describeInstances},
	"DescribeLaunchTemplates":             {ec2: true, do: (*Cloud).describeTemplates},
	"CreateLaunchTemplateVersion":         {ec2: true, do: (*Cloud).createVersion},
	"CreateTags":                          {ec2: true, do: (*Cloud).createTags},
}

func (c *Cloud) serve(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxRequest)
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	call := Call{Action: r.PostForm.Get("Action"), Form: r.PostForm, At: time.Now()}
	for _, name := range []string{"InstanceIds.member", "InstanceId", "ResourceId"} {
		call.IDs = append(call.IDs, call.list(name)...)
	}
	if id := call.Form.Get("InstanceId"); id != "" {
		call.IDs = append(call.IDs, id)
	}
	var result any
	c.locked(func() {
		result, call.Fault = c.answer(call)
		c.calls = append(c.calls, call)
	})
	w.Header().Set("Content-Type", "text/xml")
	path := []string{call.Action + "Response", call.Action + "Result"}
	switch ec2 := actions[call.Action].ec2; {
	case call.Fault != nil && ec2:
		path = []string{"Response", "Errors", "Error"}
	case call.Fault != nil:
		path = []string{"ErrorResponse", "Error"}
	case ec2:
		path = path[:1]
	}
	if call.Fault != nil {
		w.WriteHeader(cmp.Or(call.Fault.Status, http.StatusBadRequest))
		result = call.Fault
	}
	_ = encodeUnder(xml.NewEncoder(w), path, result) // it fails only if the client has gone
}

func (c *Cloud) answer(call Call) (any, *Fault) {
	act, known := actions[call.Action]
	if !known {
		return nil, faultf("InvalidAction", "The simulation has no action %q.", call.Action)
	}
	if c.intercept != nil {
		if fault := c.intercept(call); fault != nil {
			if fault.Acts {
				_, _ = act.do(c, call) // the caller never hears how it went
			}
			return nil, fault
		}
	}
	switch {
	case c.limiter.Allow():
		return act.do(c, call)
	case act.ec2:
		return nil, &Fault{Code: "RequestLimitExceeded", Message: "Request limit exceeded.", Status: http.StatusServiceUnavailable}
	}
	return nil, faultf("Throttling", "Rate exceeded")
}

// encodeUnder writes a value as the innermost of some nested elements.
func encodeUnder(out *xml.Encoder, path []string, value any) error {
	start := xml.StartElement{Name: xml.Name{Local: path[0]}}
	if len(path) == 1 {
		return out.EncodeElement(value, start)
	}
	return cmp.Or(out.EncodeToken(start), encodeUnder(out, path[1:], value), out.EncodeToken(start.End()), out.Flush())
}

// list reads the parameters name.1, name.2 and so on.
func (c Call) list(name string) (values []string) {
	for n := 1; c.Form.Has(fmt.Sprint(name, ".", n)); n++ {
		values = append(values, c.Form.Get(fmt.Sprint(name, ".", n)))
	}
	return values
}

// page cuts out the items that a call's token asks for, and gives the next token.
func page[T any](c *Cloud, call Call, all []T, size int) (items []T, next string) {
	from, _ := strconv.Atoi(call.Form.Get("NextToken")) // the first page has none
	from = min(max(from, 0), len(all))
	to := min(from+min(size, cmp.Or(c.pageSize, size)), len(all))
	if to < len(all) {
		next = strconv.Itoa(to)
	}
	return all[from:to], next
}
