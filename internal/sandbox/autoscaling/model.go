package autoscaling

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
)

// What an image's name can begin with, to make it a bad one.
const (
	// NeverJoins boots, and has no Node.
	NeverJoins = "ami-never-joins"
	// NeverReady has a Node that is not Ready.
	NeverReady = "ami-never-ready"
	// NeverLaunches fails each launch.
	NeverLaunches = "ami-never-launches"
)

// The labels of an instance's Node.
const (
	GroupLabel = "sandbox.davit.io/group"
	ImageLabel = "sandbox.davit.io/image"
)

// The states of an instance.
const (
	Pending         = "Pending"
	InService       = "InService"
	EnteringStandby = "EnteringStandby"
	Standby         = "Standby"
	Terminating     = "Terminating"
	Terminated      = "Terminated"
)

var zones = []string{Region + "-a", Region + "-b", Region + "-c"}

type template struct {
	id, name string
	// images has that of each version, from version 1 on.
	images    []string
	byDefault int
}

// A Source is what an instance is launched from.
type Source struct {
	// Configuration names a launch configuration, whose image has the same name.
	Configuration string
	Template      string
	// Version is a number or, in a group, also $Latest, $Default or empty.
	Version string
}

// An Override is one kind of machine of a mixed group. Launches take them in turn.
type Override struct {
	InstanceType string
	// Source is zero for the group's own.
	Source Source
	Weight int
}

// A Group is an Auto Scaling group in three zones.
type Group struct {
	Name    string
	Desired int
	Source  Source
	// Overrides make it a mixed group.
	Overrides []Override
	// WarmPool has what the next launches get in place of Source.
	WarmPool        []Source
	LoadBalancers   []string
	LaunchSuspended bool
	Deleting        bool
	// Cluster gets its Nodes, with these taints. With none, no instance joins.
	Cluster kubernetes.Interface
	Taints  []corev1.Taint

	// Instances has all that it ever had, in order.
	Instances []*Instance

	shortSince    time.Time
	launchFailure string
	// prompt means that nothing takes time, while the group is first filled.
	prompt bool
}

// An Instance is a machine.
type Instance struct {
	ID, Zone, Type, Image string
	Source                Source
	Weight                int
	State                 string
	Tags                  map[string]string
	// Node is the name that its Node has, or would have.
	Node     string
	Launched time.Time
	// InService is when it came into service.
	InService time.Time

	group *Group
	since time.Time
	// joining is closed once its Node has been created. It is nil before the attempt.
	joining chan struct{}
}

func newID(prefix string) string {
	var id [9]byte
	_, _ = rand.Read(id[:]) // it never fails
	return fmt.Sprintf("%s-%x", prefix, id)[:len(prefix)+18]
}

// Publish adds a version to a launch template, which it creates if need be, and returns its number.
func (c *Cloud) Publish(name, image string) (version int) {
	c.locked(func() { version = c.publish(name, image) })
	return version
}

func (c *Cloud) publish(name, image string) int {
	t := c.template(name)
	if t == nil {
		t = &template{id: newID("lt"), name: name, byDefault: 1}
		c.templates = append(c.templates, t)
	}
	t.images = append(t.images, image)
	return len(t.images)
}

// SetDefault moves a template's default version.
func (c *Cloud) SetDefault(name string, version int) {
	c.locked(func() { c.template(name).byDefault = version })
}

func (c *Cloud) template(nameOrID string) *template {
	return find(c.templates, func(t *template) bool { return t.name == nameOrID || t.id == nameOrID })
}

func (c *Cloud) group(name string) *Group {
	return find(c.groups, func(g *Group) bool { return g.Name == name })
}

func find[T any](all []*T, is func(*T) bool) *T {
	if at := slices.IndexFunc(all, is); at >= 0 {
		return all[at]
	}
	return nil
}

// resolve gives a source as an instance reports it, and its image.
func (c *Cloud) resolve(s Source) (Source, string) {
	t := c.template(s.Template)
	if t == nil {
		return s, s.Configuration
	}
	number, _ := strconv.Atoi(s.Version) // an alias gives 0
	if s.Version == "$Latest" {
		number = len(t.images)
	}
	number = cmp.Or(number, t.byDefault)
	return Source{Template: t.name, Version: strconv.Itoa(number)}, t.images[number-1]
}

// Add creates a group whose instances have been in service for an hour. Their Nodes follow at once.
// A Node of the cluster that has a name from adopt is taken for an instance's own.
func (c *Cloud) Add(spec Group, adopt ...string) {
	c.locked(func() {
		g := &spec
		c.groups, g.prompt = append(c.groups, g), true
		c.fill(g, time.Now().Add(-time.Hour))
		for i, instance := range g.Instances {
			if i < len(adopt) {
				instance.Node = adopt[i]
			}
			instance.enter(InService, instance.Launched)
			c.join(instance)
		}
		g.prompt = false
	})
}

// Change edits a group or its instances, as its owner or chance might. change must not use the Cloud.
func (c *Cloud) Change(name string, change func(*Group)) { c.locked(func() { change(c.group(name)) }) }

// Instances copies all that a group ever had.
func (c *Cloud) Instances(name string) (all []Instance) {
	c.Change(name, func(g *Group) {
		for _, instance := range g.Instances {
			all = append(all, *instance)
			all[len(all)-1].Tags = maps.Clone(instance.Tags)
		}
	})
	return all
}

// Counts reports whether an instance is part of its group's desired capacity.
func (i *Instance) Counts() bool { return i.State == Pending || i.State == InService }

func (i *Instance) enter(state string, now time.Time) {
	if i.State, i.since = state, now; state == InService {
		i.InService = now
	}
}
