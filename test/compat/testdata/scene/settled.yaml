{apiVersion: v1, kind: Secret, metadata: {name: values}, stringData: {values.yaml: "show: {secret: 1}"}}
---
apiVersion: davit.io/v1alpha1
kind: Profile
metadata: {name: small}
spec:
  values: {show: {profile: 1}}
  files: [{path: templates/NOTES.txt, text: From the Profile.}]
---
apiVersion: davit.io/v1alpha1
kind: ConfigTemplate
metadata: {name: extra}
spec: {chart: {content: "${chart extra}"}}
---
# It has every input that has a digest, but for stored values, which "twice" has.
apiVersion: davit.io/v1alpha1
kind: Instance
metadata: {name: web}
spec:
  bundle: app
  profile: small
  valuesFrom: [{kind: Secret, name: values}]
  values: {random: true, startAfter: 0s, pods: {pre-install: {run-for: 0s}}, show: {text: "<é>", ratio: 0.5, big: 10000000000}}
  postRender: {commonLabels: {team: shop}}
  drift: Correct
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata: {name: failed}
spec: {bundle: app, values: {pods: {pre-install: {fail: true}}}}
---
# It has no objects, whose new resourceVersions its Subscription would report.
apiVersion: davit.io/v1alpha1
kind: Instance
metadata: {name: watched}
spec: {bundle: app}
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
metadata: {name: db}
spec: {serviceInstanceName: db}
---
apiVersion: upgrademgr.keikoproj.io/v1alpha1
kind: RollingUpgrade
metadata: {name: workers}
spec: {asgName: settled}
