---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: profiles.davit.io
spec:
  group: davit.io
  names:
    categories:
    - davit
    kind: Profile
    listKind: ProfileList
    plural: profiles
    singular: profile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.targetNamespace
      name: Target
      type: string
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
        description: A Profile adapts a chart for the Instances that name it.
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
            description: ProfileSpec holds the adaptation. A change of its values
              or files makes a revision of each Instance.
            properties:
              extraKinds:
                description: ExtraKinds are further kinds whose objects `davit status`
                  shows and a Subscription watches.
                items:
                  description: An ExtraKind is a kind of object on the target cluster.
                  properties:
                    group:
                      description: Group is the API group, empty for the core group.
                      type: string
                    kind:
                      description: Kind is the kind's name.
                      minLength: 1
                      type: string
                    version:
                      description: 'Version is the API version. Default: the one that
                        the cluster prefers.'
                      type: string
                  required:
                  - kind
                  type: object
                maxItems: 64
                type: array
              files:
                description: Files replace files of the chart, or are added to it.
                items:
                  description: A FileOverride is one file of a chart. With neither
                    text nor content, the file is empty.
                  properties:
                    content:
                      description: Content is an uploaded file.
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                      type: string
                    path:
                      description: Path starts at the chart's folder, such as templates/extra.yaml
                        or charts/db/values.yaml.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    text:
                      description: Text is the file. Anyone who can read the Profile
                        sees it.
                      type: string
                  required:
                  - path
                  type: object
                  x-kubernetes-validations:
                  - message: set either text or content, not both
                    rule: '!(has(self.text) && has(self.content))'
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys:
                - path
                x-kubernetes-list-type: map
              releaseName:
                description: ReleaseName is the name of the Helm release.
                maxLength: 53
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                type: string
              storedValues:
                description: StoredValues are the values files and --set strings that
                  the CLI uploaded. They are laid over values.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              targetNamespace:
                description: TargetNamespace is the release's namespace.
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                type: string
              values:
                description: Values are laid over the chart's. Anyone who can read
                  the Profile sees them.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
          status:
            default:
              observedGeneration: -1
            description: ProfileStatus says whether a Profile can be used.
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
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
