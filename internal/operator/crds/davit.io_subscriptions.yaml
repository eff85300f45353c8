---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: subscriptions.davit.io
spec:
  group: davit.io
  names:
    categories:
    - davit
    kind: Subscription
    listKind: SubscriptionList
    plural: subscriptions
    singular: subscription
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.instance
      name: Instance
      type: string
    - jsonPath: .status.delivered
      name: Delivered
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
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
        description: A Subscription is an HTTP callback on the changes of an Instance
          and of its objects. It goes with the Instance.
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
            description: SubscriptionSpec says whom to call, and how often at most.
            properties:
              format:
                description: 'Format is the shape of a call''s body. Default: Davit.'
                enum:
                - Davit
                - ONAP
                type: string
              instance:
                description: Instance names the Instance in this namespace.
                maxLength: 253
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: instance cannot change
                  rule: self == oldSelf
              metadata:
                description: Metadata is handed back in each call.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              minInterval:
                description: 'MinInterval is the least time between two calls. It
                  acts as at least 1s. Default: 5s.'
                type: string
                x-kubernetes-validations:
                - message: must be a duration such as 30s or 5m
                  rule: duration(self) >= duration('0s')
              secretName:
                description: SecretName names a Secret in this namespace. Its key
                  "key" signs each call, with HMAC-SHA256.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              serviceAccountName:
                description: ServiceAccountName is the Instance's. A Subscription
                  that names one hears of no Instance with other rights. Only an administrator
                  may leave it out.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              url:
                description: URL gets each call as a POST. Anyone who can read the
                  Subscription sees it.
                maxLength: 2048
                minLength: 1
                type: string
            required:
            - instance
            - url
            type: object
          status:
            default:
              observedGeneration: -1
            description: SubscriptionStatus is the journal of the calls.
            properties:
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
              delivered:
                description: Delivered counts the calls that the receiver has accepted.
                format: int64
                type: integer
              failures:
                description: Failures counts the attempts at the pending call.
                type: integer
              instanceUID:
                description: InstanceUID tells the Instance from a later one of the
                  same name.
                type: string
              known:
                description: Known is the state that the receiver has heard of, or
                  that there was at the start.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              lastCall:
                description: LastCall is the last attempt.
                properties:
                  code:
                    description: Code is the HTTP status of the answer, if there was
                      one.
                    type: integer
                  time:
                    description: Time is when it ended.
                    format: date-time
                    type: string
                required:
                - time
                type: object
              lastChange:
                description: LastChange is when a change was last noticed.
                format: date-time
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              pending:
                description: Pending is the state that the next call tells of, until
                  the receiver has accepted it.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.instance
    served: true
    storage: true
    subresources:
      status: {}
