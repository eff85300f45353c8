# `kubectl apply` installs or upgrades this release, and `kubectl delete` uninstalls it.
#
# The operator pulls the chart, so push it to a registry and put that address in spec.chart.url:
#   helm package examples/shop && helm push shop-1.0.0.tgz oci://registry.example/charts
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  name: shop
spec:
  chart:
    url: oci://registry.example/charts/shop
    version: 1.x # resolved once, and pinned by digest in the status
  values:
    replicaCount: 3
  timeouts:
    hook: 15m # the migration may be slow
