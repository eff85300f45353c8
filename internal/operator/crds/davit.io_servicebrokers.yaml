---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: servicebrokers.davit.io
spec:
  group: davit.io
  names:
    categories:
    - davit
    kind: ServiceBroker
    listKind: ServiceBrokerList
    plural: servicebrokers
    singular: servicebroker
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .spec.url
      name: URL
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A ServiceBroker is a server that speaks the Open Service Broker
          API 2.17. It needs the module services.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ServiceBrokerSpec says how to reach a broker, and who may
              use it.
            properties:
              caBundle:
                description: CABundle holds further certificate authorities, as PEM.
                type: string
              credentials:
                description: Credentials is a Secret with the keys username and password,
                  or with the key token.
                properties:
                  name:
                    description: Name is the Secret's name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  namespace:
                    description: Namespace is the Secret's namespace.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                - namespace
                type: object
              namespaces:
                description: 'Namespaces are the only ones that may create, update
                  and bind its services. Default: all.'
                items:
                  type: string
                type: array
              url:
                description: URL is what /v2/catalog is appended to. It has no user,
                  password or query.
                maxLength: 2048
                pattern: ^https?://[^/?#@\s]+(/[^?#\s]*)?$
                type: string
            required:
            - credentials
            - url
            type: object
          status:
            description: ServiceBrokerStatus is the broker's catalog.
            properties:
              abridged:
                description: Abridged is true when schemas, or even plans, are left
                  out here for their size. The operator still has them.
                type: boolean
              conditions:
                description: Conditions are Ready, Reconciling and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              credentialsVersion:
                description: CredentialsVersion is the resourceVersion of the Secret
                  that the conditions describe.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              plans:
                description: Plans are those of the catalog that was last read.
                items:
                  description: A ServicePlan is a plan of a catalog, with what its
                    offering says of it.
                  properties:
                    bindable:
                      description: Bindable means that its instances can have bindings.
                      type: boolean
                    bindingsRetrievable:
                      description: BindingsRetrievable means that it can be asked
                        for a binding.
                      type: boolean
                    contextUpdates:
                      description: ContextUpdates means that it can be told of a new
                        name alone.
                      type: boolean
                    dataCenter:
                      description: DataCenter is the offering's in Service Manager.
                      type: string
                    description:
                      description: Description is the plan's, or else the offering's.
                      type: string
                    free:
                      description: Free means that it costs nothing.
                      type: boolean
                    id:
                      description: ID is its id.
                      type: string
                    instancesRetrievable:
                      description: InstancesRetrievable means that a broker can be
                        asked for an instance.
                      type: boolean
                    maintenanceVersion:
                      description: MaintenanceVersion is the version that new instances
                        get.
                      type: string
                    maximumPollingSeconds:
                      description: MaximumPollingSeconds is the time after which an
                        operation counts as failed.
                      format: int64
                      type: integer
                    name:
                      description: Name is the plan's name.
                      type: string
                    offering:
                      description: Offering is the offering's name.
                      type: string
                    offeringID:
                      description: OfferingID is its id.
                      type: string
                    rotatable:
                      description: Rotatable means that a binding can be made from
                        its predecessor.
                      type: boolean
                    schemas:
                      description: Schemas are those of its parameters.
                      properties:
                        bind:
                          description: Bind is for a binding.
                          x-kubernetes-preserve-unknown-fields: true
                        create:
                          description: Create is for a new instance.
                          x-kubernetes-preserve-unknown-fields: true
                        update:
                          description: Update is for a change of one.
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    tags:
                      description: Tags are the offering's.
                      items:
                        type: string
                      type: array
                    updateable:
                      description: Updateable means that its instances can change
                        to another plan.
                      type: boolean
                  required:
                  - id
                  - name
                  - offering
                  - offeringID
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
