---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: configs.davit.io
spec:
  group: davit.io
  names:
    categories:
    - davit
    kind: Config
    listKind: ConfigList
    plural: configs
    singular: config
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.instance
      name: Instance
      type: string
    - jsonPath: .spec.template
      name: Template
      type: string
    - jsonPath: .status.version
      name: Version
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
        description: A Config is configuration laid over one Instance, in numbered
          versions. It goes with the Instance.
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
            description: ConfigSpec asks for a version. A change of the content (template
              to keys), of rollback or of token makes one.
            properties:
              description:
                description: Description says what the version is for.
                maxLength: 1024
                type: string
              disabled:
                description: 'Disabled makes a version that has no effect: what the
                  Config created is removed, and what it changed is restored.'
                type: boolean
              forgotten:
                description: Forgotten leaves the present version in force for good,
                  drops the others, and frees the name.
                type: boolean
              historyLimit:
                description: 'HistoryLimit is how many versions are kept besides the
                  tagged ones. The one in force is always kept. Default: 50.'
                maximum: 500
                minimum: 1
                type: integer
              instance:
                description: 'Instance names the Instance in this namespace. It need
                  not exist yet: its first install then has the Config.'
                maxLength: 253
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: instance cannot change
                  rule: self == oldSelf
              keys:
                description: 'Keys says how the values meet the Instance''s. Default:
                  Replace for a template''s chart, and Merge for the Instance''s own.'
                enum:
                - Merge
                - Replace
                type: string
              name:
                description: 'Name is what the Config is called among those of its
                  Instance. Default: the object''s name.'
                maxLength: 253
                pattern: ^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$
                type: string
              order:
                description: Order places the Config among its Instance's. They apply
                  from the lowest order to the highest, then by name, and the last
                  wins.
                format: int32
                type: integer
              overrule:
                description: Overrule, for values of the Instance's own chart, puts
                  that chart's objects back where the templates of earlier Configs
                  have replaced them.
                type: boolean
              rollback:
                description: Rollback puts a kept version in force. While it is set,
                  the content is ignored.
                properties:
                  discard:
                    description: Discard drops the later versions once it has succeeded.
                      Without it, the rollback is a new version.
                    type: boolean
                  order:
                    description: Order takes the place of the order that the version
                      had.
                    format: int32
                    type: integer
                  to:
                    description: To is the version's number, or one of its tags.
                    maxLength: 63
                    minLength: 1
                    type: string
                required:
                - to
                type: object
              serviceAccountName:
                description: ServiceAccountName is the Instance's. A Config that names
                  one changes no Instance with other rights. Only an administrator
                  may leave it out.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              storedValues:
                description: StoredValues are the values files and --set strings that
                  the CLI uploaded. They are laid over values.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              tags:
                description: Tags name versions, and keep them from the history limit.
                  The latest comes last.
                items:
                  description: A ConfigTag names a version.
                  properties:
                    name:
                      description: Name is the tag. A number is none.
                      maxLength: 63
                      pattern: ^[0-9]*[-A-Za-z_.][-A-Za-z0-9_.]*$
                      type: string
                    version:
                      description: Version is the version's number.
                      minimum: 1
                      type: integer
                  required:
                  - name
                  - version
                  type: object
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              template:
                description: |-
                  Template names a ConfigTemplate in this namespace, whose chart is rendered into extra or replacing objects.
                  Without one, or if it has no chart, the values are laid over the Instance's own chart.
                maxLength: 253
                type: string
              templateChart:
                description: TemplateChart is a copy of the template's chart, which
                  is used in its place. A Rollout sets it.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              token:
                description: |-
                  Token asks, with each new value, for a version even if the content is the same. That tries
                  a failed change again, and takes up the template's present chart.
                maxLength: 64
                type: string
              values:
                description: Values are laid over the Instance's. Anyone who can read
                  the Config sees them.
                type: object
                x-kubernetes-preserve-unknown-fields: true
            required:
            - instance
            type: object
            x-kubernetes-validations:
            - message: name cannot change
              rule: has(self.name) == has(oldSelf.name) && (!has(self.name) || self.name
                == oldSelf.name)
            - message: 'a forgotten Config stays so: delete it to undo it'
              rule: '!has(oldSelf.forgotten) || !oldSelf.forgotten || has(self.forgotten)
                && self.forgotten'
          status:
            default:
              observedGeneration: -1
            description: ConfigStatus holds a Config's versions.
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
              configEpoch:
                description: ConfigEpoch is what the Instance had when it was given
                  the Config.
                format: int64
                type: integer
              failure:
                description: Failure says why the last change is not in force.
                properties:
                  generation:
                    description: Generation is the generation of the spec that asked
                      for it.
                    format: int64
                    type: integer
                  message:
                    description: Message is a sentence for people.
                    type: string
                  objects:
                    description: Objects are the objects at fault.
                    items:
                      description: A Diagnosis says what is wrong with one object.
                      properties:
                        container:
                          description: Container is the container at fault in that
                            pod.
                          type: string
                        events:
                          description: Events are the recent events of the object
                            and of what it owns.
                          items:
                            type: string
                          type: array
                        group:
                          description: Group is the API group, empty for the core
                            group.
                          type: string
                        kind:
                          description: Kind is the object's kind.
                          type: string
                        logs:
                          description: Logs are the container's last lines.
                          items:
                            type: string
                          type: array
                        message:
                          description: Message is the object's own state.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is empty for a cluster-scoped object.
                          type: string
                        pod:
                          description: Pod is the pod that shows the fault best.
                          type: string
                        reason:
                          description: 'Reason says why that pod does not work, such
                            as "CrashLoopBackOff: exit code 1".'
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    type: array
                  reason:
                    description: Reason is a word for programs.
                    type: string
                  refused:
                    description: Refused means that nothing was changed. Otherwise
                      the change is undone.
                    type: boolean
                required:
                - generation
                - message
                - reason
                type: object
              handled:
                description: Handled is a digest of what the spec asked for when a
                  change was last taken up.
                type: string
              handledToken:
                description: HandledToken is spec.token at that time.
                type: string
              instanceUID:
                description: InstanceUID tells the Instance from a later one of the
                  same name.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              pending:
                description: Pending is the change that is being made.
                properties:
                  alone:
                    description: Alone means that it has failed together with changes
                      of other Configs, and is now tried without them.
                    type: boolean
                  chart:
                    description: Chart is that template's chart, as it was.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  description:
                    description: Description says what the version is for.
                    maxLength: 1024
                    type: string
                  disabled:
                    description: 'Disabled makes a version that has no effect: what
                      the Config created is removed, and what it changed is restored.'
                    type: boolean
                  discard:
                    description: Discard means that the versions after rollbackTo
                      go once it is in force.
                    type: boolean
                  generation:
                    description: Generation is the generation of the spec that asked
                      for it.
                    format: int64
                    type: integer
                  keys:
                    description: 'Keys says how the values meet the Instance''s. Default:
                      Replace for a template''s chart, and Merge for the Instance''s
                      own.'
                    enum:
                    - Merge
                    - Replace
                    type: string
                  number:
                    description: Number counts from 1 for each Config.
                    type: integer
                  order:
                    description: Order places the Config among its Instance's. They
                      apply from the lowest order to the highest, then by name, and
                      the last wins.
                    format: int32
                    type: integer
                  overrule:
                    description: Overrule, for values of the Instance's own chart,
                      puts that chart's objects back where the templates of earlier
                      Configs have replaced them.
                    type: boolean
                  removal:
                    description: Removal means that the Config goes once it is undone.
                    type: boolean
                  revision:
                    description: Revision is the Instance's revision with which it
                      came into force. There is none if a later change overtook it.
                    type: integer
                  rollbackTo:
                    description: RollbackTo is the version whose content a rollback
                      took.
                    type: integer
                  storedValues:
                    description: StoredValues is spec.storedValues.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  template:
                    description: Template is the ConfigTemplate that it named.
                    type: string
                  time:
                    description: Time is when it was asked for.
                    format: date-time
                    type: string
                  values:
                    description: Values is the copy of spec.values.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                required:
                - generation
                - time
                type: object
              version:
                description: Version is the number of the version in force.
                type: integer
              versions:
                description: Versions are the kept versions, oldest first.
                items:
                  description: A ConfigVersion is the kept content of one change.
                  properties:
                    chart:
                      description: Chart is that template's chart, as it was.
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                      type: string
                    description:
                      description: Description says what the version is for.
                      maxLength: 1024
                      type: string
                    disabled:
                      description: 'Disabled makes a version that has no effect: what
                        the Config created is removed, and what it changed is restored.'
                      type: boolean
                    generation:
                      description: Generation is the generation of the spec that asked
                        for it.
                      format: int64
                      type: integer
                    keys:
                      description: 'Keys says how the values meet the Instance''s.
                        Default: Replace for a template''s chart, and Merge for the
                        Instance''s own.'
                      enum:
                      - Merge
                      - Replace
                      type: string
                    number:
                      description: Number counts from 1 for each Config.
                      type: integer
                    order:
                      description: Order places the Config among its Instance's. They
                        apply from the lowest order to the highest, then by name,
                        and the last wins.
                      format: int32
                      type: integer
                    overrule:
                      description: Overrule, for values of the Instance's own chart,
                        puts that chart's objects back where the templates of earlier
                        Configs have replaced them.
                      type: boolean
                    revision:
                      description: Revision is the Instance's revision with which
                        it came into force. There is none if a later change overtook
                        it.
                      type: integer
                    rollbackTo:
                      description: RollbackTo is the version whose content a rollback
                        took.
                      type: integer
                    storedValues:
                      description: StoredValues is spec.storedValues.
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                      type: string
                    template:
                      description: Template is the ConfigTemplate that it named.
                      type: string
                    time:
                      description: Time is when it was asked for.
                      format: date-time
                      type: string
                    values:
                      description: Values is the copy of spec.values.
                      maxLength: 71
                      pattern: ^sha256:[0-9a-f]{64}$
                      type: string
                  required:
                  - generation
                  - time
                  type: object
                type: array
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
