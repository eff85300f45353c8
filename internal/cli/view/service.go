package view

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	services "github.com/davit-io/davit/api/services/v1"
	"github.com/davit-io/davit/internal/client"
	"github.com/davit-io/davit/internal/client/backing"
)

func brokerCell(broker string) string { return cmp.Or(oneLine(broker), "(Service Manager)") }

// Brokers prints one row for each ServiceBroker.
func Brokers(w io.Writer, brokers []backing.BrokerSummary) {
	rows := [][]string{{"NAME", "STATE", "URL", "NAMESPACES", "OFFERINGS", "MESSAGE"}}
	for _, b := range brokers {
		rows = append(rows, []string{b.Name, stateCell(b.State), cell(b.URL), cmp.Or(oneLine(strings.Join(b.Namespaces, ",")), "(all)"), number(len(b.Offerings)), oneLine(b.Message)})
	}
	write(styled(w), columns("", rows)...)
}

// Offerings prints a broker's offerings with their plans.
func Offerings(w io.Writer, offerings []backing.OfferingSummary) {
	var rows [][]string
	for _, o := range offerings {
		rows = append(rows, []string{cell(o.Name), cell(strings.Join(o.Plans, ", "))})
	}
	write(w, columns("  ", rows)...)
}

// Services prints a table of the instances, and one of the bindings. A message is whole, as no other command shows it.
func Services(w io.Writer, all []backing.Summary, now time.Time) {
	instances := [][]string{{"INSTANCE", "NAMESPACE", "OFFERING", "PLAN", "BROKER", "STATE", "CREATED", "MESSAGE"}}
	bindings := [][]string{{"BINDING", "NAMESPACE", "INSTANCE", "SECRET", "STATE", "CREATED", "MESSAGE"}}
	for _, s := range all {
		if s.Retired {
			s.Message = cmp.Or(s.Message, "replaced by a rotation")
		}
		rest := []string{stateCell(s.State), ago(s.Created, now), oneLine(s.Message)}
		if s.Kind == services.InstanceKind {
			instances = append(instances, append([]string{s.Name, s.Namespace, cell(s.Offering), cell(s.Plan), brokerCell(s.Broker)}, rest...))
		} else {
			bindings = append(bindings, append([]string{s.Name, s.Namespace, cell(strings.TrimPrefix(s.Instance, s.Namespace+"/")), cell(s.Secret)}, rest...))
		}
	}
	var lines []string
	for _, rows := range [][][]string{instances, bindings} {
		if len(rows) > 1 {
			lines = append(append(lines, ""), columns("", rows)...)
		}
	}
	write(styled(w), lines[min(len(lines), 1):]...)
}

// ServiceReady prints the result of a provision or a bind.
func ServiceReady(w io.Writer, s backing.Summary) {
	if s.Kind == services.BindingKind {
		Say(w, "%s is ready: its credentials are in the Secret %s.", s.Title(), s.Secret)
		return
	}
	Say(w, "%s is ready: %s %s from %s.", s.Title(), s.Offering, s.Plan, backing.ServerName(s.Broker))
	if s.DashboardURL != "" {
		Say(w, "Dashboard: %s", s.DashboardURL)
	}
}

var schemaVerdicts = map[backing.SchemaVerdict]string{
	backing.SchemaFits:    "The parameters fit the plan's schema.",
	backing.SchemaAbsent:  "The plan has no schema for the parameters.",
	backing.SchemaUnknown: "The parameters could not be checked against the plan's schema.",
}

// ServicePreview prints what would be sent.
func ServicePreview(w io.Writer, p *backing.Preview) {
	title, server := fmt.Sprintf("%s %s/%s", p.Kind, p.Namespace, p.Name), backing.ServerName(p.Broker)
	var head string
	switch {
	case p.Request != nil:
		head = fmt.Sprintf("To %s %s, %s would be sent:", p.Action, title, server)
	case p.Action == backing.Adopt:
		head = fmt.Sprintf("%s would adopt %s, which %s has already.", title, p.ID, server)
	case p.Action == backing.Keep:
		head = fmt.Sprintf("%s would be deleted, and %s would keep %s.", title, server, p.ID)
	case p.Action == backing.Delete:
		head = title + " would be deleted. It has nothing on a server."
	default:
		head = fmt.Sprintf("%s exists, and %s would be sent nothing.", title, server)
	}
	lines := []string{strong.Render(oneLine(head))}
	if r := p.Request; r != nil {
		var body bytes.Buffer
		_ = json.Indent(&body, r.Body, "", "  ") // it fails only if there is none
		lines = append(lines, indent("  ", r.Method+" "+r.Path, body.String())...)
	}
	if p.Action == backing.Adopt && p.Kind == services.InstanceKind {
		lines = append(lines, "An update may follow, if its plan or its parameters differ from these.")
	}
	if verdict, said := schemaVerdicts[p.Schema]; said {
		lines = append(lines, verdict)
	}
	write(styled(w), lines...)
}

// A serviceLog is what a Progress last said of a service.
type serviceLog struct{ title, text string }

// tell returns a step unless it has just been told, after a heading if the object is another.
func (l *serviceLog) tell(title string, s step) (news []step) {
	if l.title != title {
		*l, news = serviceLog{title: title}, []step{{state: heading, text: title}}
	}
	if l.text != s.text {
		l.text, news = s.text, append(news, s)
	}
	return news
}

var serviceWork = map[string]map[string]string{
	services.InstanceKind: {services.Create.InProgress(): "Provisioning", services.Update.InProgress(): "Updating", services.Delete.InProgress(): "Deprovisioning"},
	services.BindingKind:  {services.Create.InProgress(): "Binding", services.Update.InProgress(): "Updating", services.Delete.InProgress(): "Unbinding"},
}

// ObserveService shows each new thing that the operator or the server says.
func (p *Progress) ObserveService(s backing.Summary) {
	now := step{state: underWay}
	switch work, working := serviceWork[s.Kind][s.Reason]; {
	case s.State == client.StateReady:
		now = step{state: done, text: "Ready"}
	case s.State == client.StateWaiting && strings.HasPrefix(s.Message, "waiting"):
		now.text = capitalized(s.Message)
	case s.State == client.StateWaiting:
		now.text = explained("Waiting", s.Message)
	case s.State == client.StateFailed:
		now.text = explained("Trying again after", s.Message)
	case working && s.Message == "Pending":
		now.text = work
	case working:
		now.text = explained(work, s.Message)
	default:
		return
	}
	p.showService(s, now)
}

// ServiceGone shows the end of a deletion.
func (p *Progress) ServiceGone(last backing.Summary, kept bool) {
	now := step{state: done, text: "Deleted"}
	if kept {
		now.text = "Let go"
	}
	p.showService(last, now)
}

func (p *Progress) showService(s backing.Summary, now step) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.activity = now.text; now.state != underWay {
		p.activity = "Waiting for the operator"
	}
	p.show(p.service.tell(s.Title(), now))
}

func shortened(text string) string { return ansi.Truncate(oneLine(text), maxListedMessage, "…") }
