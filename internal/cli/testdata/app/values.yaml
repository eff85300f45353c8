replicas: 1
greeting: hello
password: first-password
selector: app
extra: false
keep: false
claim: false
# Annotations that steer the simulated pods.
pod: {}
# The events at which the Job runs, and its pod's annotations.
hook: ""
hookPod: {}
testPod: {}
