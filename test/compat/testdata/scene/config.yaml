apiVersion: davit.io/v1alpha1
kind: Config
metadata: {name: tuning}
spec: {instance: web, values: {show: {config: 1}}}
