apiVersion: davit.io/v1alpha1
kind: Bundle
metadata: {name: app}
spec: {chart: {content: "${chart app}"}}
---
# Both Clusters are one API server, so each gets a namespace of its own.
apiVersion: davit.io/v1alpha1
kind: Profile
metadata: {name: site-a}
spec: {targetNamespace: ${namespace}-a}
---
apiVersion: davit.io/v1alpha1
kind: Profile
metadata: {name: site-b}
spec: {targetNamespace: ${namespace}-b}
---
apiVersion: davit.io/v1alpha1
kind: Rollout
metadata: {name: fleet}
spec:
  selector: {matchExpressions: [{key: site, operator: Exists}]}
  waves: [1, 100%]
  template: {bundle: app, values: {show: {version: 1}}}
  overrides:
    - {selector: {matchLabels: {site: a}}, profile: site-a}
    - {selector: {matchLabels: {site: b}}, profile: site-b}
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata: {name: db}
spec: {broker: market, serviceOfferingName: postgres, servicePlanName: small}
