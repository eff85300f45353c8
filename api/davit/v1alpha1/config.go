package v1alpha1

import (
	"cmp"
	"slices"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func init() { kinds = append(kinds, &Config{}, &ConfigList{}) }

const (
	// ConfigFinalizer holds a Config until it is undone. A Config counts only once it has it, so a program that creates one sets it.
	ConfigFinalizer = "davit.io/config"
	// ConfigInstanceField selects the Configs of one Instance, on the server and in the operator's cache.
	ConfigInstanceField = "spec.instance"
)

// A Config is configuration laid over one Instance, in numbered versions. It goes with the Instance.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=davit
// +kubebuilder:selectablefield:JSONPath=`.spec.instance`
// +kubebuilder:printcolumn:name="Instance",type=string,JSONPath=`.spec.instance`
// +kubebuilder:printcolumn:name="Template",type=string,JSONPath=`.spec.template`
// +kubebuilder:printcolumn:name="Version",type=integer,JSONPath=`.status.version`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type Config struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ConfigSpec `json:"spec"`
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status ConfigStatus `json:"status,omitzero"`
}

// ConfigSpec asks for a version. A change of the content (template to keys), of rollback or of token makes one.
//
// +kubebuilder:validation:XValidation:rule="has(self.name) == has(oldSelf.name) && (!has(self.name) || self.name == oldSelf.name)",message="name cannot change"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.forgotten) || !oldSelf.forgotten || has(self.forgotten) && self.forgotten",message="a forgotten Config stays so: delete it to undo it"
type ConfigSpec struct {
	// Instance names the Instance in this namespace. It need not exist yet: its first install then has the Config.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="instance cannot change"
	Instance string `json:"instance"`
	// Name is what the Config is called among those of its Instance. Default: the object's name.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$`
	// +optional
	Name string `json:"name,omitempty"`
	// ServiceAccountName is the Instance's. A Config that names one changes no Instance with other rights. Only an administrator may leave it out.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	ConfigContent `json:",inline"`

	// Rollback puts a kept version in force. While it is set, the content is ignored.
	// +optional
	Rollback *ConfigRollback `json:"rollback,omitempty"`
	// Token asks, with each new value, for a version even if the content is the same. That tries
	// a failed change again, and takes up the template's present chart.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Token string `json:"token,omitempty"`

	// Tags name versions, and keep them from the history limit. The latest comes last.
	// +kubebuilder:validation:MaxItems=256
	// +listType=map
	// +listMapKey=name
	// +optional
	Tags []ConfigTag `json:"tags,omitempty"`
	// HistoryLimit is how many versions are kept besides the tagged ones. The one in force is always kept. Default: 50.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=500
	// +optional
	HistoryLimit int `json:"historyLimit,omitempty"`
	// Forgotten leaves the present version in force for good, drops the others, and frees the name.
	// +optional
	Forgotten bool `json:"forgotten,omitempty"`
}

// ConfigContent is what a version is made of.
type ConfigContent struct {
	// Template names a ConfigTemplate in this namespace, whose chart is rendered into extra or replacing objects.
	// Without one, or if it has no chart, the values are laid over the Instance's own chart.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Template string `json:"template,omitempty"`
	// TemplateChart is a copy of the template's chart, which is used in its place. A Rollout sets it.
	// +optional
	TemplateChart ContentDigest `json:"templateChart,omitempty"`
	// Values are laid over the Instance's. Anyone who can read the Config sees them.
	// +kubebuilder:validation:Type=object
	// +optional
	Values *apiextensionsv1.JSON `json:"values,omitempty"`
	// StoredValues are the values files and --set strings that the CLI uploaded. They are laid over values.
	// +optional
	StoredValues ContentDigest `json:"storedValues,omitempty"`

	ConfigSettings `json:",inline"`
}

// ContentInUse lists the stored content that this refers to.
func (c ConfigContent) ContentInUse() []ContentDigest {
	return distinct([]ContentDigest{c.TemplateChart, c.StoredValues})
}

// ConfigSettings are the parts of a version that are kept as they were given.
type ConfigSettings struct {
	// Description says what the version is for.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Description string `json:"description,omitempty"`
	// Order places the Config among its Instance's. They apply from the lowest order to the highest, then by name, and the last wins.
	// +optional
	Order int32 `json:"order,omitempty"`
	// Disabled makes a version that has no effect: what the Config created is removed, and what it changed is restored.
	// +optional
	Disabled bool `json:"disabled,omitempty"`
	// Keys says how the values meet the Instance's. Default: Replace for a template's chart, and Merge for the Instance's own.
	// +optional
	Keys KeyPolicy `json:"keys,omitempty"`
	// Overrule, for values of the Instance's own chart, puts that chart's objects back where the templates of earlier Configs have replaced them.
	// +optional
	Overrule bool `json:"overrule,omitempty"`
}

// KeyPolicy is Merge (maps are merged at every depth) or Replace (a top-level key replaces
// the whole of that key in the Instance's values, but is merged with the Profile's and the chart's).
//
// +kubebuilder:validation:Enum=Merge;Replace
type KeyPolicy string

// The key policies.
const (
	KeysMerge   KeyPolicy = "Merge"
	KeysReplace KeyPolicy = "Replace"
)

// A ConfigRollback goes back to a kept version.
type ConfigRollback struct {
	// To is the version's number, or one of its tags.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	To string `json:"to"`
	// Discard drops the later versions once it has succeeded. Without it, the rollback is a new version.
	// +optional
	Discard bool `json:"discard,omitempty"`
	// Order takes the place of the order that the version had.
	// +optional
	Order *int32 `json:"order,omitempty"`
}

// A ConfigTag names a version.
type ConfigTag struct {
	// Name is the tag. A number is none.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[0-9]*[-A-Za-z_.][-A-Za-z0-9_.]*$`
	Name string `json:"name"`
	// Version is the version's number.
	// +kubebuilder:validation:Minimum=1
	Version int `json:"version"`
}

// ConfigStatus holds a Config's versions.
type ConfigStatus struct {
	// ObservedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Conditions are Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// InstanceUID tells the Instance from a later one of the same name.
	// +optional
	InstanceUID types.UID `json:"instanceUID,omitempty"`
	// ConfigEpoch is what the Instance had when it was given the Config.
	// +optional
	ConfigEpoch int64 `json:"configEpoch,omitempty"`
	// Version is the number of the version in force.
	// +optional
	Version int `json:"version,omitempty"`
	// Versions are the kept versions, oldest first.
	// +optional
	Versions []ConfigVersion `json:"versions,omitempty"`
	// Pending is the change that is being made.
	// +optional
	Pending *ConfigChange `json:"pending,omitempty"`
	// Failure says why the last change is not in force.
	// +optional
	Failure *ConfigFailure `json:"failure,omitempty"`
	// Handled is a digest of what the spec asked for when a change was last taken up.
	// +optional
	Handled string `json:"handled,omitempty"`
	// HandledToken is spec.token at that time.
	// +optional
	HandledToken string `json:"handledToken,omitempty"`
}

// A ConfigVersion is the kept content of one change.
type ConfigVersion struct {
	// Number counts from 1 for each Config.
	// +optional
	Number int `json:"number,omitempty"`
	// Generation is the generation of the spec that asked for it.
	Generation int64 `json:"generation"`
	// Time is when it was asked for.
	Time metav1.Time `json:"time"`
	// Template is the ConfigTemplate that it named.
	// +optional
	Template string `json:"template,omitempty"`
	// Chart is that template's chart, as it was.
	// +optional
	Chart ContentDigest `json:"chart,omitempty"`
	// Values is the copy of spec.values.
	// +optional
	Values ContentDigest `json:"values,omitempty"`
	// StoredValues is spec.storedValues.
	// +optional
	StoredValues ContentDigest `json:"storedValues,omitempty"`

	ConfigSettings `json:",inline"`

	// RollbackTo is the version whose content a rollback took.
	// +optional
	RollbackTo int `json:"rollbackTo,omitempty"`
	// Revision is the Instance's revision with which it came into force. There is none if a later change overtook it.
	// +optional
	Revision int `json:"revision,omitempty"`
}

// A ConfigChange is a version that is not in force yet, or the Config's removal.
type ConfigChange struct {
	ConfigVersion `json:",inline"`

	// Removal means that the Config goes once it is undone.
	// +optional
	Removal bool `json:"removal,omitempty"`
	// Discard means that the versions after rollbackTo go once it is in force.
	// +optional
	Discard bool `json:"discard,omitempty"`
	// Alone means that it has failed together with changes of other Configs, and is now tried without them.
	// +optional
	Alone bool `json:"alone,omitempty"`
}

// A ConfigFailure says why a change made no version.
type ConfigFailure struct {
	Cause `json:",inline"`

	// Generation is the generation of the spec that asked for it.
	Generation int64 `json:"generation"`
	// Refused means that nothing was changed. Otherwise the change is undone.
	// +optional
	Refused bool `json:"refused,omitempty"`
}

// ConfigName is what the Config is called among those of its Instance.
func (c *Config) ConfigName() string { return cmp.Or(c.Spec.Name, c.Name) }

// Version finds a kept version by its number, or returns nil.
func (c *Config) Version(number int) *ConfigVersion {
	if i := slices.IndexFunc(c.Status.Versions, func(v ConfigVersion) bool { return v.Number == number }); i >= 0 {
		return &c.Status.Versions[i]
	}
	return nil
}

// FindVersion finds a kept version by its number or a tag, or returns nil.
func (c *Config) FindVersion(name string) *ConfigVersion {
	if i := slices.IndexFunc(c.Spec.Tags, func(tag ConfigTag) bool { return tag.Name == name }); i >= 0 {
		return c.Version(c.Spec.Tags[i].Version)
	}
	number, _ := strconv.Atoi(name) // no version has the number 0
	return c.Version(number)
}

// TagsOf lists a version's tags, the latest last.
func (c *Config) TagsOf(number int) (names []string) {
	for _, tag := range c.Spec.Tags {
		if tag.Version == number {
			names = append(names, tag.Name)
		}
	}
	return names
}

// ContentInUse lists the stored content that the Config keeps alive.
func (c *Config) ContentInUse() []ContentDigest {
	digests, versions := c.Spec.ContentInUse(), slices.Clone(c.Status.Versions)
	if c.Status.Pending != nil {
		versions = append(versions, c.Status.Pending.ConfigVersion)
	}
	for _, v := range versions {
		digests = append(digests, v.Chart, v.Values, v.StoredValues)
	}
	return distinct(digests)
}

// ConfigList is a list of Configs.
//
// +kubebuilder:object:root=true
type ConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Config `json:"items"`
}
