package autoscaling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
)

// maxEC2 is AWS's limit on a page, and on the resources that one call tags.
const maxEC2 = 1000

type tagXML struct {
	Key   string `xml:"key"`
	Value string `xml:"value"`
}

type reservationXML struct {
	ID       string    `xml:"instancesSet>item>instanceId"`
	Launched time.Time `xml:"instancesSet>item>launchTime"`
	Tags     []tagXML  `xml:"instancesSet>item>tagSet>item"`
}

func (c *Cloud) known(ids []string) *Fault {
	if at := slices.IndexFunc(ids, func(id string) bool { return c.instances[id] == nil }); at >= 0 {
		return faultf("InvalidInstanceID.NotFound", "The instance ID '%s' does not exist", ids[at])
	}
	return nil
}

func (c *Cloud) describeInstances(call Call) (any, *Fault) {
	ids := call.IDs
	if len(ids) == 0 {
		ids = slices.Sorted(maps.Keys(c.instances))
	} else if call.Form.Has("MaxResults") {
		return nil, faultf("InvalidParameterCombination", "The parameter instancesSet cannot be used with the parameter maxResults")
	}
	if fault := c.known(ids); fault != nil {
		return nil, fault
	}
	var result struct {
		Reservations []reservationXML `xml:"reservationSet>item"`
		NextToken    string           `xml:"nextToken,omitempty"`
	}
	ids, result.NextToken = page(c, call, ids, maxEC2)
	for _, id := range ids {
		i := c.instances[id]
		reservation := reservationXML{ID: id, Launched: i.Launched.UTC().Truncate(time.Second)}
		for key, value := range i.Tags {
			reservation.Tags = append(reservation.Tags, tagXML{key, value})
		}
		result.Reservations = append(result.Reservations, reservation)
	}
	return result, nil
}

func (c *Cloud) createTags(call Call) (any, *Fault) {
	if len(call.IDs) == 0 || len(call.IDs) > maxEC2 {
		return nil, faultf("MissingParameter", "The request must contain from 1 to %d values of the parameter resourceIdSet", maxEC2)
	}
	if fault := c.known(call.IDs); fault != nil {
		return nil, fault
	}
	for n := 1; call.Form.Has(fmt.Sprintf("Tag.%d.Key", n)); n++ {
		for _, id := range call.IDs {
			c.instances[id].Tags[call.Form.Get(fmt.Sprintf("Tag.%d.Key", n))] = call.Form.Get(fmt.Sprintf("Tag.%d.Value", n))
		}
	}
	return struct {
		Return bool `xml:"return"`
	}{true}, nil
}

func noTemplate(name string) *Fault {
	return faultf("InvalidLaunchTemplateName.NotFoundException", "The launch template %s does not exist.", name)
}

func (c *Cloud) describeTemplates(call Call) (any, *Fault) {
	type item struct {
		ID      string `xml:"launchTemplateId"`
		Name    string `xml:"launchTemplateName"`
		Default int    `xml:"defaultVersionNumber"`
		Latest  int    `xml:"latestVersionNumber"`
	}
	asked := slices.Concat(call.list("LaunchTemplateId"), call.list("LaunchTemplateName"))
	if at := slices.IndexFunc(asked, func(name string) bool { return c.template(name) == nil }); at >= 0 {
		return nil, noTemplate(asked[at])
	}
	var result struct {
		Templates []item `xml:"launchTemplates>item"`
		NextToken string `xml:"nextToken,omitempty"`
	}
	for _, t := range c.templates {
		if len(asked) == 0 || slices.Contains(asked, t.id) || slices.Contains(asked, t.name) {
			result.Templates = append(result.Templates, item{t.id, t.name, t.byDefault, len(t.images)})
		}
	}
	result.Templates, result.NextToken = page(c, call, result.Templates, maxEC2)
	return result, nil
}

// createVersion lets a user of the sandbox publish an image.
func (c *Cloud) createVersion(call Call) (any, *Fault) {
	name, image := cmp.Or(call.Form.Get("LaunchTemplateName"), call.Form.Get("LaunchTemplateId")), call.Form.Get("LaunchTemplateData.ImageId")
	t := c.template(name)
	switch {
	case t == nil:
		return nil, noTemplate(name)
	case image == "" || len(validation.IsValidLabelValue(image)) > 0:
		return nil, faultf("InvalidAMIID.Malformed", "LaunchTemplateData.ImageId must be fit for a Node's label")
	}
	return struct {
		Name    string `xml:"launchTemplateVersion>launchTemplateName"`
		Version int    `xml:"launchTemplateVersion>versionNumber"`
	}{t.name, c.publish(t.name, image)}, nil
}
