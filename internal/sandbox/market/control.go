package market

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"
)

// controlPath is where a person steers and inspects a server. It is no part of either protocol.
const controlPath = "/simulation"

// settings are the body of a POST. What is absent stays as it is.
type settings struct {
	Delay     *string `json:"delay"`
	RateLimit *int    `json:"rateLimit"`
	Fail      *struct {
		occasion
		Description string `json:"description"`
	} `json:"fail"`
	Fault *struct {
		occasion
		Status int    `json:"status"`
		Body   string `json:"body"`
		Acts   bool   `json:"acts"`
		Hangup bool   `json:"hangup"`
		Stall  bool   `json:"stall"`
	} `json:"fault"`
}

// An occasion is when something goes wrong.
type occasion struct {
	Action Action `json:"action"`
	Times  *int   `json:"times"`
}

func (o occasion) times() int {
	if o.Times == nil {
		return 1
	}
	return *o.Times
}

func (s *Server) control(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodGet:
		s.report().write(w)
	case r.Method != http.MethodPost:
		refusal(http.StatusMethodNotAllowed, "MethodNotAllowed", "use GET or POST").withHeader("Allow", "GET, POST").write(w)
	case !hasType(r.Header, jsonType):
		// A web page cannot send this type to another origin unasked.
		refusal(http.StatusUnsupportedMediaType, "UnsupportedMediaType", "Content-Type must be %s", jsonType).write(w)
	default:
		var set settings
		err := decodeKnown(http.MaxBytesReader(w, r.Body, maxRequest), &set)
		if err == nil {
			err = s.apply(set)
		}
		if err != nil {
			declined("%v", err).write(w)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	}
}

func (set settings) check() error {
	operations, all := []Action{Provision, Update, Deprovision, Bind, Unbind}, slices.Concat(reads, writes)
	switch {
	case set.RateLimit != nil && *set.RateLimit < 0:
		return errors.New("rateLimit must not be negative")
	case set.Fail != nil && !slices.Contains(operations, set.Fail.Action):
		return fmt.Errorf("fail.action must be one of %v", operations)
	case set.Fault != nil && !slices.Contains(all, set.Fault.Action):
		return fmt.Errorf("fault.action must be one of %v", all)
	case set.Fault != nil && set.Fault.Status != 0 && (set.Fault.Status < 200 || set.Fault.Status > 599):
		return errors.New("fault.status must be from 200 to 599")
	}
	return nil
}

// apply changes nothing unless all is valid.
func (s *Server) apply(set settings) error {
	if err := set.check(); err != nil {
		return err
	}
	if set.Delay != nil {
		delay, err := time.ParseDuration(*set.Delay)
		if err != nil || delay < 0 {
			return fmt.Errorf("delay must be a duration such as 5s, not %q", *set.Delay)
		}
		// Last, so that an operation that it frees meets the failure that is set with it.
		defer s.SetDelay(delay)
	}
	if set.RateLimit != nil {
		s.SetRateLimit(*set.RateLimit)
	}
	if f := set.Fail; f != nil {
		s.FailOperations(f.Action, f.times(), cmp.Or(f.Description, "a simulated failure"))
	}
	if f := set.Fault; f != nil {
		body := cmp.Or(f.Body, `{"description":"a simulated fault"}`)
		s.locked(func() {
			s.faults[f.Action] = &plannedFault{Fault{Status: f.Status, Body: body, Acts: f.Acts, Hangup: f.Hangup, Stall: f.Stall}, quota(f.times())}
		})
	}
	return nil
}

// A summary leaves out credentials and parameters, since anyone on this machine can ask for it.
type summary struct {
	ID        string `json:"id"`
	Name      string `json:"name,omitempty"`
	Instance  string `json:"instance,omitempty"`
	Plan      string `json:"plan,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Account   string `json:"account,omitempty"`
	Ready     bool   `json:"ready"`
	Shared    bool   `json:"shared,omitempty"`
	Operation string `json:"lastOperation,omitempty"`
}

func (s *Server) report() *reply {
	resources := map[bool][]summary{false: {}, true: {}}
	calls := map[Action]map[int]int{}
	var body object
	s.locked(func() {
		for _, rec := range s.where(func(*record) bool { return true }) {
			sum := summary{ID: rec.ID, Name: rec.Name, Instance: rec.InstanceID, Plan: rec.PlanID, Namespace: rec.Context["namespace"], Account: rec.Account, Ready: rec.Ready, Shared: rec.Shared}
			if op := rec.last(); op != nil {
				sum.Operation = string(op.action) + " " + op.state
			}
			resources[rec.isBinding()] = append(resources[rec.isBinding()], sum)
		}
		for action, counts := range s.counts {
			calls[cmp.Or(action, "unknown")] = maps.Clone(counts)
		}
		body = object{"delay": s.delay.String(), "instances": resources[false], "bindings": resources[true], "calls": calls, "violations": append([]string{}, s.violations...)}
	})
	return respond(http.StatusOK, body)
}
