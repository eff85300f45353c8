package rollout

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

func TestValuesForACluster(t *testing.T) {
	cluster := &v1alpha1.Cluster{ObjectMeta: metav1.ObjectMeta{Name: "edge-1", Labels: map[string]string{"id": "007", "example.com/on": "true", "blank": ""}}}
	for name, tt := range map[string]struct{ values, override, want, wantErr string }{
		"a label stays text":           {values: `{"a":"${cluster.labels.id}","b":["${cluster.labels.example.com/on}"]}`, want: `{"a":"007","b":["true"]}`},
		"inside a text, in a list":     {values: `{"a":[{"host":"${cluster.name}.${cluster.labels.id}.test","port":80}]}`, want: `{"a":[{"host":"edge-1.007.test","port":80}]}`},
		"a default is for no label":    {values: `{"a":"${cluster.labels.zone:-a b}","b":"${cluster.labels.blank:-x}"}`, want: `{"a":"a b","b":""}`},
		"other text is left":           {values: `{"a":"$${cluster.name} ${HOME} $$ {{ .x }}"}`, want: `{"a":"${cluster.name} ${HOME} $$ {{ .x }}"}`},
		"numbers and nulls are kept":   {values: `{"a":9007199254740993,"b":{"c":1,"d":2}}`, override: `{"b":{"c":null}}`, want: `{"a":9007199254740993,"b":{"c":null,"d":2}}`},
		"an override replaces a need":  {values: `{"a":"${cluster.labels.zone}"}`, override: `{"a":"${cluster.name}"}`, want: `{"a":"edge-1"}`},
		"a missing label is named":     {values: `{"db":{"url":"hunter2@${cluster.labels.zone}"}}`, wantErr: "the value db.url needs the label zone, which Cluster edge-1"},
		"a slip is refused":            {values: `{"a":["${cluster.hunter2}"]}`, wantErr: "the value a has a placeholder other than"},
		"one that is not closed, also": {values: `{"a":"${cluster.name"}`, wantErr: "the value a has a placeholder other than"},
	} {
		t.Run(name, func(t *testing.T) {
			v := &Version{Template: v1alpha1.InstanceSpec{Values: rawJSON(tt.values)}}
			v.Overrides = []override{
				{RolloutOverride: v1alpha1.RolloutOverride{Values: rawJSON(tt.override)}},
				{RolloutOverride: v1alpha1.RolloutOverride{Values: rawJSON(`{"a":"not here"}`), Selector: metav1.LabelSelector{MatchLabels: map[string]string{"id": "7"}}}},
			}
			fit, err := v.fit(&v1alpha1.Rollout{}, 1, cluster)
			if err != nil || tt.wantErr != "" {
				if err == nil || tt.wantErr == "" || !strings.Contains(err.Error(), tt.wantErr) || strings.Contains(err.Error(), "hunter2") {
					t.Errorf("the error is %v, want %q and no value", err, tt.wantErr)
				}
				return
			}
			if spec, _ := fit.Spec(); string(spec.Values.Raw) != tt.want {
				t.Errorf("the values are %s, want %s", spec.Values.Raw, tt.want)
			}
		})
	}
}

func TestLongNamesStayApart(t *testing.T) {
	rollout, cluster := strings.Repeat("r", 53), strings.Repeat("c.", 100)
	a, b := instanceName(rollout, cluster+"a"), instanceName(rollout, cluster+"b")
	if a == b || validation.IsDNS1123Label(a) != nil || !strings.HasPrefix(a, rollout) {
		t.Errorf("the names are %q and %q", a, b)
	}
}
