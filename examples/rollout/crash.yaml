# In the sandbox, this annotation makes the pods crash.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  template:
    metadata:
      annotations:
        sandbox.davit.io/fail: "true"
