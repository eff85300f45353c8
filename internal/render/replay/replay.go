// Package replay records what a chart's random and time functions return, and gives a later render the same results.
//
// A call is known by its function, its arguments and its place: the statements, includes and loop items that lead
// to it. So a call that comes or goes with other values shifts no other's result. Go's templates tell a function
// nothing about its caller, so [Session.Instrument] adds actions that print nothing and keep track of the place.
package replay

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// generators are the functions that give another result each time. The date functions take a missing date for now.
var generators = []string{
	"randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "randInt", "shuffle", "uuidv4",
	"bcrypt", "htpasswd", "encryptAES", "genPrivateKey", "genCA", "genCAWithKey",
	"genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey",
	"now", "ago", "durationRound", "date", "dateInZone", "date_in_zone", "htmlDate", "htmlDateInZone",
}

var originals = sprig.GenericFuncMap()

// A Record holds the results of one release's renders.
type Record struct {
	// Salt keeps a digest of the record from being used to test guesses at a short password.
	Salt    string                     `json:"salt"`
	Results map[string]json.RawMessage `json:"results"`
}

// Open continues an encoded record, or starts one if there is none. Results that a render does
// not ask for stay in it, so that values which are switched off and on again bring the same passwords.
func Open(encoded []byte) (*Record, error) {
	if len(encoded) == 0 {
		return &Record{Salt: rand.Text(), Results: map[string]json.RawMessage{}}, nil
	}
	record := &Record{}
	if json.Unmarshal(encoded, record) != nil || record.Results == nil {
		return nil, errors.New("the record of generated values is damaged")
	}
	return record, nil
}

// Encode gives equal bytes for equal records, and nil for one without results.
func (r *Record) Encode() []byte {
	if len(r.Results) == 0 {
		return nil
	}
	data, _ := json.Marshal(r) // The results are JSON already.
	return data
}

// A Session is one execution of one chart.
type Session struct {
	record *Record
	scope  string
	// sites names each instrumented statement.
	sites []string
	stack []frame
	calls map[string]int
	// used has the key of each call, and fresh those that the record lacked.
	used  map[string]bool
	fresh []string
}

// A frame is a statement that is being executed.
type frame struct {
	site int
	// item tells a loop's present round from the others, and round counts them.
	item  string
	round int
}

// Session starts an execution. Charts with different scopes share no result.
func (r *Record) Session(scope string) *Session {
	return &Session{record: r, scope: scope, calls: map[string]int{}, used: map[string]bool{}}
}

// Funcs are the functions to lay over Helm's.
func (s *Session) Funcs() template.FuncMap {
	funcs := template.FuncMap{enterFunc: s.enter, itemFunc: s.item, leaveFunc: s.leave, "keys": sortedKeys, "values": sortedValues}
	for _, name := range generators {
		original := reflect.ValueOf(originals[name])
		funcs[name] = reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value {
			return s.call(name, original, args)
		}).Interface()
	}
	return funcs
}

func (s *Session) call(name string, original reflect.Value, args []reflect.Value) []reflect.Value {
	key, kind := s.key(name, args), original.Type()
	s.used[key] = true
	if _, known := s.record.Results[key]; !known {
		results := original.Call(args)
		if len(results) > 1 && !results[1].IsNil() {
			return results
		}
		s.record.Results[key], _ = json.Marshal(results[0].Interface()) // It is a text, a number, a time or a certificate.
		s.fresh = append(s.fresh, key)
	}
	// The first render gets the decoded result too: a time prints otherwise before it is encoded.
	result := reflect.New(kind.Out(0))
	if json.Unmarshal(s.record.Results[key], result.Interface()) != nil {
		return original.Call(args)
	}
	if kind.NumOut() > 1 {
		return []reflect.Value{result.Elem(), reflect.Zero(kind.Out(1))}
	}
	return []reflect.Value{result.Elem()}
}

// key names a call as WHAT-WAY-N: the statement with its arguments and loop items, the statements that
// have led to it, and a count of equal calls. Stored records depend on it, so it must never change.
func (s *Session) key(name string, args []reflect.Value) string {
	what, way := []string{s.scope, name}, []string{}
	for i, f := range s.stack {
		if way = append(way, s.sites[f.site]); f.item != "" {
			what = append(what, f.item)
		}
		if i == len(s.stack)-1 {
			what = append(what, s.sites[f.site])
		}
	}
	for _, arg := range args {
		text, _ := json.Marshal(arg.Interface()) // What is no data tells no call from another.
		what = append(what, string(text))
	}
	place := fmt.Sprintf("%.12x-%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", what)), sha256.Sum256(fmt.Appendf(nil, "%q", way)))
	s.calls[place]++
	return fmt.Sprint(place, "-", s.calls[place])
}

// Realign ends an execution, and reports whether it must be repeated. That is so if a new call has taken the place of
// a recorded one that was reached another way, as in a helper that generates a password for whichever template asks first.
func (s *Session) Realign() bool {
	results, idle := s.record.Results, map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(results)) {
		if what, _, _ := strings.Cut(key, "-"); !s.used[key] {
			idle[what] = append(idle[what], key)
		}
	}
	var unmatched []string
	for _, key := range s.fresh {
		what, _, _ := strings.Cut(key, "-")
		if len(idle[what]) == 0 {
			unmatched = append(unmatched, key)
			continue
		}
		results[key] = results[idle[what][0]]
		delete(results, idle[what][0])
		idle[what] = idle[what][1:]
	}
	if len(unmatched) == len(s.fresh) {
		return false
	}
	// These may have been made from a result that is now replaced.
	for _, key := range unmatched {
		delete(results, key)
	}
	return true
}

func (s *Session) enter(site int) string {
	s.stack = append(s.stack, frame{site: site})
	return ""
}

// unwind returns to a statement's frame. A break or a continue skips the ends of the statements inside it.
func (s *Session) unwind(site int) *frame {
	for s.stack[len(s.stack)-1].site != site {
		s.stack = s.stack[:len(s.stack)-1]
	}
	return &s.stack[len(s.stack)-1]
}

func (s *Session) leave(site int) string {
	s.unwind(site)
	s.stack = s.stack[:len(s.stack)-1]
	return ""
}

func (s *Session) item(site int, key, element any) string {
	f := s.unwind(site)
	f.round++
	f.item = identify(key, element, f.round)
	return ""
}

// identify names a loop's item by what stays when items are added, removed or edited, and by its position only as a last resort.
func identify(key, element any, round int) string {
	if name, ok := key.(string); ok {
		return "key " + name
	}
	switch element := element.(type) {
	case string, int, int64, float64:
		return fmt.Sprint("value ", element)
	case map[string]any:
		for _, field := range []string{"name", "username", "user", "id", "key", "host"} {
			if name, ok := element[field].(string); ok {
				return field + " " + name
			}
		}
	}
	return fmt.Sprint("round ", round)
}

// sortedKeys and sortedValues settle an order that Sprig leaves to chance.
func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func sortedValues(dict map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(dict) {
		values = append(values, dict[key])
	}
	return values
}
