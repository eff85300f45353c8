apiVersion: services.cloud.sap.com/v1
kind: ServiceInstance
metadata:
  name: orders-db
spec:
  broker: sandbox # without this line, Service Manager makes it
  serviceOfferingName: postgres
  servicePlanName: small
  parameters:
    storageGB: 10
---
apiVersion: services.cloud.sap.com/v1
kind: ServiceBinding
metadata:
  name: orders-db
spec:
  serviceInstanceName: orders-db
  credentialsRotationPolicy:
    enabled: true
    rotationFrequency: 720h
    rotatedBindingTTL: 24h
---
apiVersion: davit.io/v1alpha1
kind: Instance
metadata:
  name: orders
spec:
  bundle: orders
  cluster: edge-1
  dependsOn:
    - kind: ServiceBinding
      name: orders-db
  valuesFrom:
    - kind: Secret
      name: orders-db
      key: uri
      path: database.uri
