---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: instances.davit.io
spec:
  group: davit.io
  names:
    categories:
    - davit
    kind: Instance
    listKind: InstanceList
    plural: instances
    shortNames:
    - inst
    singular: instance
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.place.cluster
      name: Cluster
      type: string
    - jsonPath: .status.chart
      name: Chart
      type: string
    - jsonPath: .status.revision
      name: Revision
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
        description: An Instance is one Helm release on one cluster.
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
            description: |-
              InstanceSpec holds a release's inputs and policies. Only a change of the inputs
              (chart to rollbackTo, and the Instance's Configs) makes a revision.
            properties:
              adopt:
                description: |-
                  Adopt takes over a Helm release of this name. It makes no revision if no chart is given,
                  or if chart and values are the release's own.
                type: boolean
              allowMove:
                description: AllowMove is the consent without which a release stays
                  where it is when the four fields above change.
                properties:
                  cluster:
                    description: Cluster is the Cluster that the release may move
                      to. It is empty for the hub.
                    type: string
                  namespace:
                    description: Namespace is the namespace that the release may move
                      to.
                    type: string
                  withoutData:
                    description: WithoutData allows it although the release has claims.
                      Their data does not move, and they are left at the old place.
                    type: boolean
                  withoutWaiting:
                    description: WithoutWaiting lets the old release go before the
                      new one is ready, if spec.wait is None.
                    type: boolean
                required:
                - namespace
                type: object
              bundle:
                description: Bundle names a Bundle in this namespace, in place of
                  chart.
                type: string
              chart:
                description: Chart is where the chart comes from.
                properties:
                  content:
                    description: Content is an uploaded chart or folder of manifests.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  digest:
                    description: 'Digest is what the download must hash to: the manifest
                      in an OCI registry, otherwise the archive.'
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  name:
                    description: Name is the chart's name in a chart repository.
                    type: string
                  passCredentials:
                    description: PassCredentials sends the credentials to other hosts
                      that a repository's index names.
                    type: boolean
                  plainHTTP:
                    description: PlainHTTP reaches an OCI registry without TLS.
                    type: boolean
                  secretName:
                    description: |-
                      SecretName names a Secret in this namespace with any of the keys username, password,
                      .dockerconfigjson, ca.crt, tls.crt and tls.key.
                    type: string
                  url:
                    description: |-
                      URL is a chart in an OCI registry (oci://host/path/chart), a chart repository
                      (https://host/path, with name), or a chart archive (https://host/chart.tgz, without name).
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: 'must start with oci://, https:// or http:// and hold
                        no credentials: put those in a Secret'
                      rule: self.matches('^(oci|https?)://[^/@]+(/.*)?$')
                  version:
                    description: |-
                      Version is an exact version or a range. Empty means the newest that is no prerelease.
                      The match is pinned in the status until this source changes or a retry is requested.
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set either url or content
                  rule: has(self.url) != has(self.content)
                - message: name, version, digest and secretName need a url
                  rule: has(self.url) || !(has(self.name) || has(self.version) ||
                    has(self.digest) || has(self.secretName))
              cluster:
                description: 'Cluster names the Cluster that the release is on. Default:
                  the hub.'
                maxLength: 253
                type: string
              configEpoch:
                description: |-
                  ConfigEpoch, when it changes, forgets the Configs that the Instance has so far. They are deleted and their values
                  cease to count, but the objects that they added stay until the uninstall.
                format: int64
                type: integer
              crds:
                description: 'CRDs says what happens to the chart''s crds/ folder,
                  whose objects are never deleted. Default: Create.'
                enum:
                - Create
                - Upgrade
                - Skip
                type: string
              deleteInForeground:
                description: DeleteInForeground lets an object that is pruned or uninstalled
                  go only after what it owns, such as a workload after its pods.
                type: boolean
              deleteNamespace:
                description: DeleteNamespace lets an uninstall that is asked for delete
                  the release's own namespace, if the chart has that as an object
                  and it is not the Instance's.
                type: boolean
              deletionPolicy:
                description: |-
                  DeletionPolicy says what deleting the Instance does. By default it uninstalls, but orphans when
                  the Instance goes because its CRD is deleted, or a namespace other than the release's.
                enum:
                - Delete
                - Orphan
                type: string
              dependsOn:
                description: DependsOn must be ready before a revision is made. An
                  Instance is uninstalled after those that depend on it.
                items:
                  description: A Dependency is an object of davit's in the same namespace,
                    a ServiceInstance or a ServiceBinding there, or a Cluster.
                  properties:
                    kind:
                      description: 'Kind is the object''s kind. Default: Instance.'
                      maxLength: 63
                      type: string
                    name:
                      description: Name is the object's name.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 64
                type: array
              drift:
                description: 'Drift says what happens when someone changes what the
                  release has set. Default: Report.'
                enum:
                - Report
                - Correct
                - Ignore
                type: string
              extraKinds:
                description: ExtraKinds stand in for the Profile's while there is
                  no Profile.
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
              failedInstall:
                description: 'FailedInstall says what becomes of a first install that
                  is refused or fails before its post-install hooks. Default: Keep.'
                enum:
                - Keep
                - Remove
                type: string
              historyLimit:
                description: 'HistoryLimit is how many revisions are kept. The deployed
                  one is always kept. Default: 10.'
                maximum: 256
                minimum: 1
                type: integer
              hooks:
                description: Hooks says how hooks are run.
                properties:
                  awaitWorkloads:
                    description: AwaitWorkloads waits until a hook that is a Deployment,
                      a DaemonSet or a StatefulSet is ready.
                    type: boolean
                  cleanUp:
                    description: CleanUp has an uninstall delete the objects that
                      hooks and tests have left, but for Namespaces and CRDs.
                    type: boolean
                  deletionGrace:
                    description: 'DeletionGrace is how long a running post-install
                      or post-upgrade hook may go on once the Instance is deleted.
                      Default: until its timeout.'
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration such as 0s, 90s or 10m
                      rule: duration(self) >= duration('0s')
                  ignoreConfigs:
                    description: IgnoreConfigs keeps the delete hooks and the tests
                      as the last install or upgrade rendered them.
                    type: boolean
                  timeouts:
                    description: Timeouts take the place of timeouts.hook for some
                      events.
                    items:
                      description: An EventTimeout limits each hook of one event.
                      properties:
                        event:
                          description: Event is Helm's name for the event.
                          enum:
                          - pre-install
                          - post-install
                          - pre-upgrade
                          - post-upgrade
                          - pre-rollback
                          - post-rollback
                          - pre-delete
                          - post-delete
                          - test
                          type: string
                        timeout:
                          description: Timeout is the limit. With 0s, a hook is started,
                            and neither awaited nor deleted for its success.
                          type: string
                          x-kubernetes-validations:
                          - message: must be a duration such as 0s, 90s or 10m
                            rule: duration(self) >= duration('0s')
                      required:
                      - event
                      - timeout
                      type: object
                    maxItems: 9
                    type: array
                    x-kubernetes-list-map-keys:
                    - event
                    x-kubernetes-list-type: map
                type: object
              ignoreFields:
                description: 'IgnoreFields are left to other controllers: once they
                  have a value, davit keeps it, and it is no drift.'
                items:
                  description: A FieldRule selects fields of a release's objects.
                  properties:
                    kind:
                      description: Kind limits the rule to objects of this kind.
                      type: string
                    name:
                      description: Name limits the rule to objects of this name.
                      type: string
                    paths:
                      description: |-
                        Paths are JSON pointers, in which * stands for every item of a list or map,
                        such as /webhooks/*/clientConfig/caBundle.
                      items:
                        pattern: ^/.+
                        type: string
                      minItems: 1
                      type: array
                  required:
                  - paths
                  type: object
                maxItems: 100
                type: array
              pinned:
                description: Pinned holds copies that are used in place of the Profile
                  and of valuesFrom.
                properties:
                  defaults:
                    description: Defaults are that Profile's.
                    properties:
                      releaseName:
                        description: ReleaseName is the name of the Helm release.
                        maxLength: 53
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        type: string
                      targetNamespace:
                        description: TargetNamespace is the release's namespace.
                        maxLength: 63
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                    type: object
                  profile:
                    description: Profile is the copy of the Profile.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  valuesFrom:
                    description: ValuesFrom is the copy of what valuesFrom names.
                      It may hold no other source.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                type: object
              postRender:
                description: PostRender changes the rendered objects.
                properties:
                  commonLabels:
                    additionalProperties:
                      type: string
                    description: CommonLabels are then added to every object and pod
                      template. No selector changes.
                    type: object
                  patches:
                    description: Patches are applied in order.
                    items:
                      description: A Patch is an entry of a kustomization's patches.
                      properties:
                        patch:
                          description: 'Patch is YAML or JSON: a strategic merge patch,
                            or a list of JSON 6902 operations.'
                          minLength: 1
                          type: string
                        target:
                          description: Target selects the objects. Without it, a strategic
                            merge patch goes to the object that it names.
                          properties:
                            annotationSelector:
                              description: AnnotationSelector is such a selector for
                                annotations.
                              type: string
                            group:
                              description: Group is the API group.
                              type: string
                            kind:
                              description: Kind is the object's kind.
                              type: string
                            labelSelector:
                              description: LabelSelector is a selector such as "tier=web,!canary".
                              type: string
                            name:
                              description: Name is the object's name.
                              type: string
                            namespace:
                              description: Namespace is the object's namespace, or
                                the release's if it names none.
                              type: string
                            version:
                              description: Version is the API version.
                              type: string
                          type: object
                      required:
                      - patch
                      type: object
                    maxItems: 100
                    type: array
                  tidy:
                    description: |-
                      Tidy takes unknown fields, and repeated variables, ports and pull secrets, out of objects of built-in kinds, with a warning.
                      It is for old charts: a plain create passes over those, and a server-side apply refuses them.
                    type: boolean
                  trackingLabel:
                    description: |-
                      TrackingLabel is added like those, and to crds/ and the templates of custom resources too.
                      Pods and objects of the Profile's extra kinds that have it count as the Instance's for a Subscription.
                    properties:
                      key:
                        description: Key is its name.
                        maxLength: 317
                        pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                        type: string
                      value:
                        description: Value is its value.
                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                        type: string
                    required:
                    - key
                    - value
                    type: object
                type: object
              profile:
                description: Profile names a Profile in this namespace.
                maxLength: 253
                type: string
              recreate:
                description: |-
                  Recreate deletes and creates an object whose immutable fields change. It never applies to
                  a claim, a volume, a Namespace, a CRD or an object marked keep.
                type: boolean
              releaseName:
                description: 'ReleaseName is the name of the Helm release. Default:
                  the Profile''s, or the Instance''s name.'
                maxLength: 53
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                type: string
              renderAs:
                description: RenderAs is what the chart takes the release to be, if
                  that is not what Helm knows it as.
                properties:
                  namespace:
                    description: 'Namespace is the chart''s .Release.Namespace, and
                      that of each object that names none. It is created when missing.
                      Default: the release''s.'
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                  releaseName:
                    description: 'ReleaseName is the chart''s .Release.Name. Default:
                      the name of the Helm release.'
                    maxLength: 53
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    type: string
                type: object
              requests:
                description: Requests ask for something to be done once.
                properties:
                  abandonFormer:
                    description: AbandonFormer forgets what a move has yet to uninstall,
                      as when its cluster is gone for good.
                    maxLength: 64
                    type: string
                  retry:
                    description: Retry tries failed inputs again, resolves a version
                      range again, and restores the spec after another tool changed
                      the release.
                    maxLength: 64
                    type: string
                  test:
                    description: Test runs the deployed revision's test hooks.
                    maxLength: 64
                    type: string
                type: object
              rollbackOnFailure:
                description: 'RollbackOnFailure says whether a failed upgrade is rolled
                  back. Default: Auto.'
                enum:
                - Auto
                - Always
                - Never
                type: string
              rollbackTo:
                description: RollbackTo pins the release to what an earlier revision
                  deployed. While it is set, the other inputs are ignored.
                minimum: 1
                type: integer
              serviceAccountName:
                description: |-
                  ServiceAccountName is the account that every request about the release is made as. It is in the
                  Instance's namespace. A Cluster must have a grant for it, which may name another identity. Default: the operator's own rights.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              shareCRDs:
                description: 'ShareCRDs lets releases have the same CRD among their
                  templates: it is created if it is missing, and never changed or
                  deleted.'
                type: boolean
              skipDeletionWait:
                description: SkipDeletionWait ends an uninstall once the cluster has
                  accepted each deletion, whether or not a finalizer holds the object.
                type: boolean
              skipHooks:
                description: SkipHooks runs no hooks, except tests.
                type: boolean
              storageNamespace:
                description: 'StorageNamespace holds Helm''s records, for a release
                  that Flux kept apart from its objects. Default: targetNamespace.'
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                type: string
              storedValues:
                description: StoredValues are the values files and --set strings that
                  the CLI uploaded. They are laid over values.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              suspend:
                description: Suspend pauses the running operation and starts no other,
                  except an uninstall.
                type: boolean
              takeOwnership:
                description: TakeOwnership takes over objects of the chart that exist
                  outside this release.
                type: boolean
              targetNamespace:
                description: 'TargetNamespace is the namespace of the release, created
                  when missing. Default: the Profile''s, or the Instance''s namespace.'
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                type: string
              testRuns:
                description: |-
                  TestRuns name runs of the test hooks. A new name starts all tests at once, when no operation runs. It holds up no later one.
                  The results and the tests' objects stay until the name is taken out.
                items:
                  maxLength: 64
                  minLength: 1
                  type: string
                maxItems: 32
                type: array
                x-kubernetes-list-type: set
              timeouts:
                description: Timeouts limit each phase of an operation.
                properties:
                  apply:
                    description: Apply limits how long objects are retried that the
                      cluster cannot take yet.
                    type: string
                    x-kubernetes-validations:
                    - message: must be a positive duration such as 90s or 10m
                      rule: duration(self) > duration('0s')
                  delete:
                    description: Delete limits the wait for objects to go. After it,
                      an uninstall reports what blocks it and goes on waiting.
                    type: string
                    x-kubernetes-validations:
                    - message: must be a positive duration such as 90s or 10m
                      rule: duration(self) > duration('0s')
                  hook:
                    description: Hook limits each hook and each test.
                    type: string
                    x-kubernetes-validations:
                    - message: must be a positive duration such as 90s or 10m
                      rule: duration(self) > duration('0s')
                  ready:
                    description: Ready limits the wait for readiness.
                    type: string
                    x-kubernetes-validations:
                    - message: must be a positive duration such as 90s or 10m
                      rule: duration(self) > duration('0s')
                type: object
              values:
                description: Values are laid over valuesFrom. Anyone who can read
                  the Instance sees them.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              valuesFrom:
                description: ValuesFrom are laid over the Profile's values, in order.
                items:
                  description: A ValuesSource takes values from a Secret or a ConfigMap
                    in the Instance's namespace.
                  properties:
                    key:
                      description: |-
                        Key is the one key to read. With neither key nor path, each key that ends in .yaml, .yml or .json
                        is a values file, and each other key is a value of its own name.
                      maxLength: 253
                      pattern: ^[-._a-zA-Z0-9]+$
                      type: string
                    kind:
                      description: Kind is Secret or ConfigMap.
                      enum:
                      - Secret
                      - ConfigMap
                      type: string
                    name:
                      description: Name is the object's name.
                      maxLength: 253
                      pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                      type: string
                    optional:
                      description: Optional means that a missing object or key gives
                        no values.
                      type: boolean
                    path:
                      description: |-
                        Path is the value that the key's text becomes, such as db.password or users[0].token. Without it, the text
                        is a values file. Without a key, the value is a map of every key to its text.
                      maxLength: 512
                      pattern: ^([^=,.\[\\]|\\.)+(\[[0-9]+\])*(\.([^=,.\[\\]|\\.)+(\[[0-9]+\])*)*$
                      type: string
                    typed:
                      description: 'Typed reads the text for path as --set does, so
                        that 3 is an integer and true a boolean. Default: it is a
                        string.'
                      type: boolean
                  required:
                  - kind
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: typed needs key and path
                    rule: '!has(self.typed) || !self.typed || has(self.key) && has(self.path)'
                maxItems: 32
                type: array
              wait:
                description: 'Wait says what must hold before an operation succeeds.
                  Default: Ready.'
                enum:
                - Ready
                - Jobs
                - None
                type: string
            type: object
            x-kubernetes-validations:
            - message: set either chart or bundle, not both
              rule: '!(has(self.chart) && has(self.bundle))'
            - message: set chart or bundle
              rule: has(self.chart) || has(self.bundle) || (has(self.adopt) && self.adopt)
          status:
            default:
              observedGeneration: -1
            description: InstanceStatus is an Instance's journal and the summary of
              it. The operator alone writes it, and always whole.
            properties:
              chart:
                description: Chart is the name and version of the deployed chart.
                type: string
              conditions:
                description: Conditions are Ready, Reconciling, Stalled, Applied,
                  Diverged, Drifted and Tested.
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
              deleteHooks:
                description: DeleteHooks are the hooks that an uninstall reports as
                  skipped if the release's records are gone.
                items:
                  description: A HookRef is one hook at one event.
                  properties:
                    event:
                      description: Event is Helm's name for the event, such as pre-upgrade.
                      type: string
                    group:
                      description: Group is the API group, empty for the core group.
                      type: string
                    kind:
                      description: Kind is the object's kind.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    namespace:
                      description: Namespace is empty for a cluster-scoped object.
                      type: string
                  required:
                  - event
                  - kind
                  - name
                  type: object
                type: array
              divergence:
                description: Divergence says how another tool has changed the release
                  since davit's last operation.
                properties:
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
                required:
                - message
                - reason
                type: object
              drift:
                description: Drift lists the first objects that differ from the deployed
                  revision.
                items:
                  description: A DriftedObject is an object that someone has changed
                    or deleted.
                  properties:
                    fields:
                      description: Fields are the first paths that differ, as ignoreFields
                        takes them. There are none if the object is missing.
                      items:
                        type: string
                      type: array
                    group:
                      description: Group is the API group, empty for the core group.
                      type: string
                    kind:
                      description: Kind is the object's kind.
                      type: string
                    message:
                      description: Message says who changed it, and why it is not
                        corrected yet.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    namespace:
                      description: Namespace is empty for a cluster-scoped object.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
              established:
                description: Established means that the Instance is past its first
                  install, so that failedInstall no longer removes it.
                type: boolean
              failure:
                description: Failure says why the spec is not in force.
                properties:
                  action:
                    description: Action is what was tried.
                    type: string
                  advice:
                    description: Advice says what davit did about it and what the
                      user can do.
                    type: string
                  generation:
                    description: Generation is the generation of the spec that was
                      tried.
                    format: int64
                    type: integer
                  inputs:
                    description: Inputs are the inputs that failed.
                    properties:
                      chart:
                        description: Chart is the chart. It is empty for a revision
                          that was adopted without one.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      configs:
                        description: Configs is the copy of the Instance's Configs,
                          each at one version.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      postRender:
                        description: PostRender is the copy of spec.postRender.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      profile:
                        description: Profile is the copy of the Profile.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      renderAs:
                        description: RenderAs is spec.renderAs.
                        properties:
                          namespace:
                            description: 'Namespace is the chart''s .Release.Namespace,
                              and that of each object that names none. It is created
                              when missing. Default: the release''s.'
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          releaseName:
                            description: 'ReleaseName is the chart''s .Release.Name.
                              Default: the name of the Helm release.'
                            maxLength: 53
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            type: string
                        type: object
                      storedValues:
                        description: StoredValues is spec.storedValues. Its content
                          holds a random salt, so the digest tells nothing about a
                          password.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      values:
                        description: Values is the copy of spec.values.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      valuesFrom:
                        description: ValuesFrom is the salted copy of what spec.valuesFrom
                          names.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                    type: object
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
                  recoverTo:
                    description: RecoverTo is the revision that an automatic rollback
                      has yet to restore.
                    type: integer
                  refused:
                    description: Refused means that nothing was changed. Any change
                      of the spec then tries again.
                    type: boolean
                  revision:
                    description: Revision is the revision that failed.
                    type: integer
                  rollbackTo:
                    description: RollbackTo is the pinned revision that failed.
                    type: integer
                required:
                - action
                - generation
                - message
                - reason
                type: object
              firstDeployed:
                description: FirstDeployed tells this release from a later one of
                  the same name.
                format: date-time
                type: string
              former:
                description: Former lists what a move has yet to uninstall.
                items:
                  description: A FormerRelease is what a move has left at another
                    place. It is uninstalled once the present release is ready.
                  properties:
                    chart:
                      description: Chart is the name and version of its chart.
                      type: string
                    deleteHooks:
                      description: DeleteHooks are the hooks of its uninstall.
                      items:
                        description: A HookRef is one hook at one event.
                        properties:
                          event:
                            description: Event is Helm's name for the event, such
                              as pre-upgrade.
                            type: string
                          group:
                            description: Group is the API group, empty for the core
                              group.
                            type: string
                          kind:
                            description: Kind is the object's kind.
                            type: string
                          name:
                            description: Name is the object's name.
                            type: string
                          namespace:
                            description: Namespace is empty for a cluster-scoped object.
                            type: string
                        required:
                        - event
                        - kind
                        - name
                        type: object
                      type: array
                    failure:
                      description: Failure says why its uninstall does not get on.
                      properties:
                        action:
                          description: Action is what was tried.
                          type: string
                        advice:
                          description: Advice says what davit did about it and what
                            the user can do.
                          type: string
                        generation:
                          description: Generation is the generation of the spec that
                            was tried.
                          format: int64
                          type: integer
                        inputs:
                          description: Inputs are the inputs that failed.
                          properties:
                            chart:
                              description: Chart is the chart. It is empty for a revision
                                that was adopted without one.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            configs:
                              description: Configs is the copy of the Instance's Configs,
                                each at one version.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            postRender:
                              description: PostRender is the copy of spec.postRender.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            profile:
                              description: Profile is the copy of the Profile.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            renderAs:
                              description: RenderAs is spec.renderAs.
                              properties:
                                namespace:
                                  description: 'Namespace is the chart''s .Release.Namespace,
                                    and that of each object that names none. It is
                                    created when missing. Default: the release''s.'
                                  maxLength: 63
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                  type: string
                                releaseName:
                                  description: 'ReleaseName is the chart''s .Release.Name.
                                    Default: the name of the Helm release.'
                                  maxLength: 53
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                  type: string
                              type: object
                            storedValues:
                              description: StoredValues is spec.storedValues. Its
                                content holds a random salt, so the digest tells nothing
                                about a password.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            values:
                              description: Values is the copy of spec.values.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            valuesFrom:
                              description: ValuesFrom is the salted copy of what spec.valuesFrom
                                names.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                          type: object
                        message:
                          description: Message is a sentence for people.
                          type: string
                        objects:
                          description: Objects are the objects at fault.
                          items:
                            description: A Diagnosis says what is wrong with one object.
                            properties:
                              container:
                                description: Container is the container at fault in
                                  that pod.
                                type: string
                              events:
                                description: Events are the recent events of the object
                                  and of what it owns.
                                items:
                                  type: string
                                type: array
                              group:
                                description: Group is the API group, empty for the
                                  core group.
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
                                description: Namespace is empty for a cluster-scoped
                                  object.
                                type: string
                              pod:
                                description: Pod is the pod that shows the fault best.
                                type: string
                              reason:
                                description: 'Reason says why that pod does not work,
                                  such as "CrashLoopBackOff: exit code 1".'
                                type: string
                            required:
                            - kind
                            - name
                            type: object
                          type: array
                        reason:
                          description: Reason is a word for programs.
                          type: string
                        recoverTo:
                          description: RecoverTo is the revision that an automatic
                            rollback has yet to restore.
                          type: integer
                        refused:
                          description: Refused means that nothing was changed. Any
                            change of the spec then tries again.
                          type: boolean
                        revision:
                          description: Revision is the revision that failed.
                          type: integer
                        rollbackTo:
                          description: RollbackTo is the pinned revision that failed.
                          type: integer
                      required:
                      - action
                      - generation
                      - message
                      - reason
                      type: object
                    firstDeployed:
                      description: FirstDeployed tells it from a later release of
                        the same name.
                      format: date-time
                      type: string
                    givenUp:
                      description: GivenUp means that the move to it was taken back.
                      type: boolean
                    history:
                      description: History lists its revisions.
                      items:
                        description: A Revision is one of the release's Helm records.
                        properties:
                          action:
                            description: Action is what that operation did.
                            type: string
                          basis:
                            description: Basis is what a later change of Configs starts
                              from.
                            properties:
                              configs:
                                description: Configs are the Configs that were asked
                                  for at the time. A rollback may have deployed others.
                                maxLength: 71
                                pattern: ^sha256:[0-9a-f]{64}$
                                type: string
                              generated:
                                description: Generated is the salted digest of what
                                  the random and time functions returned. The results
                                  are beside the Helm record.
                                type: string
                              install:
                                description: Install is its .Release.IsInstall.
                                type: boolean
                              pin:
                                description: Pin is the spec.rollbackTo that was in
                                  force.
                                type: integer
                              revision:
                                description: Revision is the .Release.Revision that
                                  the chart was rendered with.
                                type: integer
                            type: object
                          chart:
                            description: Chart is the chart's name and version.
                            type: string
                          failedIn:
                            description: FailedIn is the phase in which it failed
                              or was superseded.
                            type: string
                          inputs:
                            description: Inputs are what the revision was rendered
                              from.
                            properties:
                              chart:
                                description: Chart is the chart. It is empty for a
                                  revision that was adopted without one.
                                maxLength: 71
                                pattern: ^sha256:[0-9a-f]{64}$
                                type: string
                              configs:
                                description: Configs is the copy of the Instance's
                                  Configs, each at one version.
                                maxLength: 71
                                pattern: ^sha256:[0-9a-f]{64}$
                                type: string
                              postRender:
                                description: PostRender is the copy of spec.postRender.
                                maxLength: 71
                                pattern: ^sha256:[0-9a-f]{64}$
                                type: string
                              profile:
                                description: Profile is the copy of the Profile.
                                maxLength: 71
                                pattern: ^sha256:[0-9a-f]{64}$
                                type: string
                              renderAs:
                                description: RenderAs is spec.renderAs.
                                properties:
                                  namespace:
                                    description: 'Namespace is the chart''s .Release.Namespace,
                                      and that of each object that names none. It
                                      is created when missing. Default: the release''s.'
                                    maxLength: 63
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                    type: string
                                  releaseName:
                                    description: 'ReleaseName is the chart''s .Release.Name.
                                      Default: the name of the Helm release.'
                                    maxLength: 53
                                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                    type: string
                                type: object
                              storedValues:
                                description: StoredValues is spec.storedValues. Its
                                  content holds a random salt, so the digest tells
                                  nothing about a password.
                                maxLength: 71
                                pattern: ^sha256:[0-9a-f]{64}$
                                type: string
                              values:
                                description: Values is the copy of spec.values.
                                maxLength: 71
                                pattern: ^sha256:[0-9a-f]{64}$
                                type: string
                              valuesFrom:
                                description: ValuesFrom is the salted copy of what
                                  spec.valuesFrom names.
                                maxLength: 71
                                pattern: ^sha256:[0-9a-f]{64}$
                                type: string
                            type: object
                          migrated:
                            description: Migrated means that a pre-upgrade Job or
                              Pod was started.
                            type: boolean
                          number:
                            description: Number is Helm's revision number.
                            type: integer
                          operation:
                            description: Operation is the ID of the operation that
                              made or adopted the revision.
                            type: string
                          recordDigest:
                            description: RecordDigest is the salted digest of the
                              stored manifest and hooks.
                            type: string
                          result:
                            description: Result is how it ended.
                            type: string
                          rollbackTo:
                            description: RollbackTo is the revision that a rollback
                              replayed.
                            type: integer
                          time:
                            description: Time is when it ended.
                            format: date-time
                            type: string
                        required:
                        - action
                        - number
                        - operation
                        - result
                        - time
                        type: object
                      type: array
                    hookObjects:
                      description: HookObjects are what its hooks have left.
                      items:
                        description: A HookObject is an object that a hook or a test
                          has left.
                        properties:
                          group:
                            description: Group is the API group, empty for the core
                              group.
                            type: string
                          kind:
                            description: Kind is the object's kind.
                            type: string
                          name:
                            description: Name is the object's name.
                            type: string
                          namespace:
                            description: Namespace is empty for a cluster-scoped object.
                            type: string
                          uid:
                            description: UID tells it from another of its name.
                            type: string
                        required:
                        - kind
                        - name
                        - uid
                        type: object
                      type: array
                    inventory:
                      description: Inventory lists its objects.
                      items:
                        description: An InventoryEntry is an object of the release.
                        properties:
                          adopted:
                            description: Adopted means that the object existed before
                              davit managed it, so davit never deletes it unasked.
                            type: boolean
                          claims:
                            description: Claims means that the object is a claim,
                              or a StatefulSet that makes some.
                            type: boolean
                          configEpoch:
                            description: ConfigEpoch is that Config's. Once the Instance
                              has another, the object is spared until the uninstall.
                            format: int64
                            type: integer
                          fromConfig:
                            description: FromConfig means that a Config has added
                              the object.
                            type: boolean
                          group:
                            description: Group is the API group, empty for the core
                              group.
                            type: string
                          keep:
                            description: Keep means that the manifest asks for the
                              object never to be deleted.
                            type: boolean
                          kind:
                            description: Kind is the object's kind.
                            type: string
                          name:
                            description: Name is the object's name.
                            type: string
                          namespace:
                            description: Namespace is empty for a cluster-scoped object.
                            type: string
                          spared:
                            description: Spared means that the manifest no longer
                              has the object, and that it goes with the next success
                              that a user asked for.
                            type: boolean
                          version:
                            description: Version is the API version that the manifest
                              used.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      type: array
                    operation:
                      description: Operation is its uninstall, once that has begun.
                      properties:
                        action:
                          description: Action is what the operation does.
                          type: string
                        automatic:
                          description: Automatic means that nobody asked for it, so
                            it deletes no claim, Namespace, CRD or adopted object.
                          type: boolean
                        basis:
                          description: Basis is what a later change of Configs starts
                            from.
                          properties:
                            configs:
                              description: Configs are the Configs that were asked
                                for at the time. A rollback may have deployed others.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            generated:
                              description: Generated is the salted digest of what
                                the random and time functions returned. The results
                                are beside the Helm record.
                              type: string
                            install:
                              description: Install is its .Release.IsInstall.
                              type: boolean
                            pin:
                              description: Pin is the spec.rollbackTo that was in
                                force.
                              type: integer
                            revision:
                              description: Revision is the .Release.Revision that
                                the chart was rendered with.
                              type: integer
                          type: object
                        cause:
                          description: Cause says why the operation fails, or what
                            blocks an uninstall.
                          properties:
                            message:
                              description: Message is a sentence for people.
                              type: string
                            objects:
                              description: Objects are the objects at fault.
                              items:
                                description: A Diagnosis says what is wrong with one
                                  object.
                                properties:
                                  container:
                                    description: Container is the container at fault
                                      in that pod.
                                    type: string
                                  events:
                                    description: Events are the recent events of the
                                      object and of what it owns.
                                    items:
                                      type: string
                                    type: array
                                  group:
                                    description: Group is the API group, empty for
                                      the core group.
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
                                    description: Namespace is empty for a cluster-scoped
                                      object.
                                    type: string
                                  pod:
                                    description: Pod is the pod that shows the fault
                                      best.
                                    type: string
                                  reason:
                                    description: 'Reason says why that pod does not
                                      work, such as "CrashLoopBackOff: exit code 1".'
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                              type: array
                            reason:
                              description: Reason is a word for programs.
                              type: string
                          required:
                          - message
                          - reason
                          type: object
                        chart:
                          description: Chart is the chart's name and version.
                          type: string
                        failedIn:
                          description: FailedIn is the phase in which the cause arose.
                          type: string
                        generation:
                          description: Generation is the generation of the spec that
                            started it.
                          format: int64
                          type: integer
                        hooks:
                          description: Hooks are the hooks reached so far, in order.
                          items:
                            description: A HookRun is the journal of one hook at one
                              event.
                            properties:
                              deleteOnFailure:
                                description: DeleteOnFailure is the delete policy
                                  hook-failed.
                                type: boolean
                              deleteOnSuccess:
                                description: DeleteOnSuccess is the delete policy
                                  hook-succeeded.
                                type: boolean
                              event:
                                description: Event is Helm's name for the event, such
                                  as pre-upgrade.
                                type: string
                              finishedAt:
                                description: FinishedAt is when its result was recorded.
                                format: date-time
                                type: string
                              group:
                                description: Group is the API group, empty for the
                                  core group.
                                type: string
                              kind:
                                description: Kind is the object's kind.
                                type: string
                              logs:
                                description: Logs are the last lines that a Job or
                                  Pod wrote.
                                items:
                                  type: string
                                type: array
                              message:
                                description: Message says what it waits for or why
                                  it failed.
                                type: string
                              name:
                                description: Name is the object's name.
                                type: string
                              namespace:
                                description: Namespace is empty for a cluster-scoped
                                  object.
                                type: string
                              released:
                                description: Released means that davit's finalizer
                                  is off the object and its TTL is back.
                                type: boolean
                              showLogs:
                                description: ShowLogs means that the chart's hook-output-log-policy
                                  asks for the logs to be printed.
                                type: boolean
                              startedAt:
                                description: StartedAt is when the hook was reached.
                                format: date-time
                                type: string
                              state:
                                description: State is how far the hook has come.
                                type: string
                              uid:
                                description: UID is the only object that may be started
                                  for this run.
                                type: string
                            required:
                            - event
                            - kind
                            - name
                            - state
                            type: object
                          type: array
                        id:
                          description: ID is stamped on the Helm record and on each
                            hook.
                          type: string
                        inputs:
                          description: Inputs are what the revision was rendered from.
                          properties:
                            chart:
                              description: Chart is the chart. It is empty for a revision
                                that was adopted without one.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            configs:
                              description: Configs is the copy of the Instance's Configs,
                                each at one version.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            postRender:
                              description: PostRender is the copy of spec.postRender.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            profile:
                              description: Profile is the copy of the Profile.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            renderAs:
                              description: RenderAs is spec.renderAs.
                              properties:
                                namespace:
                                  description: 'Namespace is the chart''s .Release.Namespace,
                                    and that of each object that names none. It is
                                    created when missing. Default: the release''s.'
                                  maxLength: 63
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                  type: string
                                releaseName:
                                  description: 'ReleaseName is the chart''s .Release.Name.
                                    Default: the name of the Helm release.'
                                  maxLength: 53
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                  type: string
                              type: object
                            storedValues:
                              description: StoredValues is spec.storedValues. Its
                                content holds a random salt, so the digest tells nothing
                                about a password.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            values:
                              description: Values is the copy of spec.values.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            valuesFrom:
                              description: ValuesFrom is the salted copy of what spec.valuesFrom
                                names.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                          type: object
                        phase:
                          description: Phase is how far it has come.
                          type: string
                        recordDigest:
                          description: RecordDigest is the salted digest of the stored
                            manifest and hooks, checked whenever they are read back.
                          type: string
                        retried:
                          description: Retried means that a retry request began it.
                          type: boolean
                        revision:
                          description: Revision is the Helm revision that it makes,
                            tests or uninstalls.
                          type: integer
                        rollbackTo:
                          description: RollbackTo is the revision that a rollback
                            replays.
                          type: integer
                        skipHooks:
                          description: SkipHooks means that it undoes a change of
                            Configs or a failed install, and so runs no hooks.
                          type: boolean
                        startedAt:
                          description: StartedAt is when it began.
                          format: date-time
                          type: string
                        waiting:
                          description: Waiting lists the first objects that the phase
                            waits for.
                          items:
                            description: A WaitingObject is an object that an operation
                              waits for.
                            properties:
                              group:
                                description: Group is the API group, empty for the
                                  core group.
                                type: string
                              kind:
                                description: Kind is the object's kind.
                                type: string
                              message:
                                description: Message says what is missing.
                                type: string
                              name:
                                description: Name is the object's name.
                                type: string
                              namespace:
                                description: Namespace is empty for a cluster-scoped
                                  object.
                                type: string
                            required:
                            - kind
                            - name
                            type: object
                          type: array
                        waitingSince:
                          description: WaitingSince is when the phase's timeout began
                            to count.
                          format: date-time
                          type: string
                        warnings:
                          description: Warnings are about the chart, and stop nothing.
                          items:
                            type: string
                          type: array
                      required:
                      - action
                      - generation
                      - id
                      - phase
                      - startedAt
                      type: object
                    place:
                      description: Place is where it is.
                      properties:
                        cluster:
                          description: Cluster names a Cluster. It is empty for the
                            hub.
                          type: string
                        namespace:
                          description: Namespace is the release's namespace.
                          type: string
                        releaseName:
                          description: ReleaseName is the name of the Helm release.
                          type: string
                        storageNamespace:
                          description: StorageNamespace holds Helm's records.
                          type: string
                      required:
                      - namespace
                      - releaseName
                      - storageNamespace
                      type: object
                    revision:
                      description: Revision is the number of its deployed revision.
                      type: integer
                    setAside:
                      description: SetAside is the failure of its last upgrade, which
                        holds again after a move back.
                      properties:
                        action:
                          description: Action is what was tried.
                          type: string
                        advice:
                          description: Advice says what davit did about it and what
                            the user can do.
                          type: string
                        generation:
                          description: Generation is the generation of the spec that
                            was tried.
                          format: int64
                          type: integer
                        inputs:
                          description: Inputs are the inputs that failed.
                          properties:
                            chart:
                              description: Chart is the chart. It is empty for a revision
                                that was adopted without one.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            configs:
                              description: Configs is the copy of the Instance's Configs,
                                each at one version.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            postRender:
                              description: PostRender is the copy of spec.postRender.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            profile:
                              description: Profile is the copy of the Profile.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            renderAs:
                              description: RenderAs is spec.renderAs.
                              properties:
                                namespace:
                                  description: 'Namespace is the chart''s .Release.Namespace,
                                    and that of each object that names none. It is
                                    created when missing. Default: the release''s.'
                                  maxLength: 63
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                  type: string
                                releaseName:
                                  description: 'ReleaseName is the chart''s .Release.Name.
                                    Default: the name of the Helm release.'
                                  maxLength: 53
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                  type: string
                              type: object
                            storedValues:
                              description: StoredValues is spec.storedValues. Its
                                content holds a random salt, so the digest tells nothing
                                about a password.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            values:
                              description: Values is the copy of spec.values.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            valuesFrom:
                              description: ValuesFrom is the salted copy of what spec.valuesFrom
                                names.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                          type: object
                        message:
                          description: Message is a sentence for people.
                          type: string
                        objects:
                          description: Objects are the objects at fault.
                          items:
                            description: A Diagnosis says what is wrong with one object.
                            properties:
                              container:
                                description: Container is the container at fault in
                                  that pod.
                                type: string
                              events:
                                description: Events are the recent events of the object
                                  and of what it owns.
                                items:
                                  type: string
                                type: array
                              group:
                                description: Group is the API group, empty for the
                                  core group.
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
                                description: Namespace is empty for a cluster-scoped
                                  object.
                                type: string
                              pod:
                                description: Pod is the pod that shows the fault best.
                                type: string
                              reason:
                                description: 'Reason says why that pod does not work,
                                  such as "CrashLoopBackOff: exit code 1".'
                                type: string
                            required:
                            - kind
                            - name
                            type: object
                          type: array
                        reason:
                          description: Reason is a word for programs.
                          type: string
                        recoverTo:
                          description: RecoverTo is the revision that an automatic
                            rollback has yet to restore.
                          type: integer
                        refused:
                          description: Refused means that nothing was changed. Any
                            change of the spec then tries again.
                          type: boolean
                        revision:
                          description: Revision is the revision that failed.
                          type: integer
                        rollbackTo:
                          description: RollbackTo is the pinned revision that failed.
                          type: integer
                      required:
                      - action
                      - generation
                      - message
                      - reason
                      type: object
                  required:
                  - place
                  type: object
                type: array
              handled:
                description: Handled holds the requests that have been taken up.
                properties:
                  abandonFormer:
                    description: AbandonFormer forgets what a move has yet to uninstall,
                      as when its cluster is gone for good.
                    maxLength: 64
                    type: string
                  retry:
                    description: Retry tries failed inputs again, resolves a version
                      range again, and restores the spec after another tool changed
                      the release.
                    maxLength: 64
                    type: string
                  test:
                    description: Test runs the deployed revision's test hooks.
                    maxLength: 64
                    type: string
                type: object
              history:
                description: History lists the kept revisions that davit made or adopted,
                  oldest first.
                items:
                  description: A Revision is one of the release's Helm records.
                  properties:
                    action:
                      description: Action is what that operation did.
                      type: string
                    basis:
                      description: Basis is what a later change of Configs starts
                        from.
                      properties:
                        configs:
                          description: Configs are the Configs that were asked for
                            at the time. A rollback may have deployed others.
                          maxLength: 71
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                        generated:
                          description: Generated is the salted digest of what the
                            random and time functions returned. The results are beside
                            the Helm record.
                          type: string
                        install:
                          description: Install is its .Release.IsInstall.
                          type: boolean
                        pin:
                          description: Pin is the spec.rollbackTo that was in force.
                          type: integer
                        revision:
                          description: Revision is the .Release.Revision that the
                            chart was rendered with.
                          type: integer
                      type: object
                    chart:
                      description: Chart is the chart's name and version.
                      type: string
                    failedIn:
                      description: FailedIn is the phase in which it failed or was
                        superseded.
                      type: string
                    inputs:
                      description: Inputs are what the revision was rendered from.
                      properties:
                        chart:
                          description: Chart is the chart. It is empty for a revision
                            that was adopted without one.
                          maxLength: 71
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                        configs:
                          description: Configs is the copy of the Instance's Configs,
                            each at one version.
                          maxLength: 71
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                        postRender:
                          description: PostRender is the copy of spec.postRender.
                          maxLength: 71
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                        profile:
                          description: Profile is the copy of the Profile.
                          maxLength: 71
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                        renderAs:
                          description: RenderAs is spec.renderAs.
                          properties:
                            namespace:
                              description: 'Namespace is the chart''s .Release.Namespace,
                                and that of each object that names none. It is created
                                when missing. Default: the release''s.'
                              maxLength: 63
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                              type: string
                            releaseName:
                              description: 'ReleaseName is the chart''s .Release.Name.
                                Default: the name of the Helm release.'
                              maxLength: 53
                              pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                              type: string
                          type: object
                        storedValues:
                          description: StoredValues is spec.storedValues. Its content
                            holds a random salt, so the digest tells nothing about
                            a password.
                          maxLength: 71
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                        values:
                          description: Values is the copy of spec.values.
                          maxLength: 71
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                        valuesFrom:
                          description: ValuesFrom is the salted copy of what spec.valuesFrom
                            names.
                          maxLength: 71
                          pattern: ^sha256:[0-9a-f]{64}$
                          type: string
                      type: object
                    migrated:
                      description: Migrated means that a pre-upgrade Job or Pod was
                        started.
                      type: boolean
                    number:
                      description: Number is Helm's revision number.
                      type: integer
                    operation:
                      description: Operation is the ID of the operation that made
                        or adopted the revision.
                      type: string
                    recordDigest:
                      description: RecordDigest is the salted digest of the stored
                        manifest and hooks.
                      type: string
                    result:
                      description: Result is how it ended.
                      type: string
                    rollbackTo:
                      description: RollbackTo is the revision that a rollback replayed.
                      type: integer
                    time:
                      description: Time is when it ended.
                      format: date-time
                      type: string
                  required:
                  - action
                  - number
                  - operation
                  - result
                  - time
                  type: object
                type: array
              hookObjects:
                description: HookObjects are what hooks.cleanUp is to delete.
                items:
                  description: A HookObject is an object that a hook or a test has
                    left.
                  properties:
                    group:
                      description: Group is the API group, empty for the core group.
                      type: string
                    kind:
                      description: Kind is the object's kind.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    namespace:
                      description: Namespace is empty for a cluster-scoped object.
                      type: string
                    uid:
                      description: UID tells it from another of its name.
                      type: string
                  required:
                  - kind
                  - name
                  - uid
                  type: object
                type: array
              inventory:
                description: Inventory lists every object that the release may have
                  on the cluster.
                items:
                  description: An InventoryEntry is an object of the release.
                  properties:
                    adopted:
                      description: Adopted means that the object existed before davit
                        managed it, so davit never deletes it unasked.
                      type: boolean
                    claims:
                      description: Claims means that the object is a claim, or a StatefulSet
                        that makes some.
                      type: boolean
                    configEpoch:
                      description: ConfigEpoch is that Config's. Once the Instance
                        has another, the object is spared until the uninstall.
                      format: int64
                      type: integer
                    fromConfig:
                      description: FromConfig means that a Config has added the object.
                      type: boolean
                    group:
                      description: Group is the API group, empty for the core group.
                      type: string
                    keep:
                      description: Keep means that the manifest asks for the object
                        never to be deleted.
                      type: boolean
                    kind:
                      description: Kind is the object's kind.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    namespace:
                      description: Namespace is empty for a cluster-scoped object.
                      type: string
                    spared:
                      description: Spared means that the manifest no longer has the
                        object, and that it goes with the next success that a user
                        asked for.
                      type: boolean
                    version:
                      description: Version is the API version that the manifest used.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
              lastCorrection:
                description: LastCorrection is the drift that was corrected last.
                properties:
                  objects:
                    description: Objects are the first objects that were restored.
                    items:
                      description: A DriftedObject is an object that someone has changed
                        or deleted.
                      properties:
                        fields:
                          description: Fields are the first paths that differ, as
                            ignoreFields takes them. There are none if the object
                            is missing.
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
                        message:
                          description: Message says who changed it, and why it is
                            not corrected yet.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is empty for a cluster-scoped object.
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    type: array
                  time:
                    description: Time is when.
                    format: date-time
                    type: string
                required:
                - objects
                - time
                type: object
              lastOperation:
                description: LastOperation is the operation that ended last, with
                  its hooks' results and logs.
                properties:
                  action:
                    description: Action is what the operation does.
                    type: string
                  automatic:
                    description: Automatic means that nobody asked for it, so it deletes
                      no claim, Namespace, CRD or adopted object.
                    type: boolean
                  basis:
                    description: Basis is what a later change of Configs starts from.
                    properties:
                      configs:
                        description: Configs are the Configs that were asked for at
                          the time. A rollback may have deployed others.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      generated:
                        description: Generated is the salted digest of what the random
                          and time functions returned. The results are beside the
                          Helm record.
                        type: string
                      install:
                        description: Install is its .Release.IsInstall.
                        type: boolean
                      pin:
                        description: Pin is the spec.rollbackTo that was in force.
                        type: integer
                      revision:
                        description: Revision is the .Release.Revision that the chart
                          was rendered with.
                        type: integer
                    type: object
                  cause:
                    description: Cause says why the operation fails, or what blocks
                      an uninstall.
                    properties:
                      message:
                        description: Message is a sentence for people.
                        type: string
                      objects:
                        description: Objects are the objects at fault.
                        items:
                          description: A Diagnosis says what is wrong with one object.
                          properties:
                            container:
                              description: Container is the container at fault in
                                that pod.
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
                              description: Namespace is empty for a cluster-scoped
                                object.
                              type: string
                            pod:
                              description: Pod is the pod that shows the fault best.
                              type: string
                            reason:
                              description: 'Reason says why that pod does not work,
                                such as "CrashLoopBackOff: exit code 1".'
                              type: string
                          required:
                          - kind
                          - name
                          type: object
                        type: array
                      reason:
                        description: Reason is a word for programs.
                        type: string
                    required:
                    - message
                    - reason
                    type: object
                  chart:
                    description: Chart is the chart's name and version.
                    type: string
                  failedIn:
                    description: FailedIn is the phase in which the cause arose.
                    type: string
                  generation:
                    description: Generation is the generation of the spec that started
                      it.
                    format: int64
                    type: integer
                  hooks:
                    description: Hooks are the hooks reached so far, in order.
                    items:
                      description: A HookRun is the journal of one hook at one event.
                      properties:
                        deleteOnFailure:
                          description: DeleteOnFailure is the delete policy hook-failed.
                          type: boolean
                        deleteOnSuccess:
                          description: DeleteOnSuccess is the delete policy hook-succeeded.
                          type: boolean
                        event:
                          description: Event is Helm's name for the event, such as
                            pre-upgrade.
                          type: string
                        finishedAt:
                          description: FinishedAt is when its result was recorded.
                          format: date-time
                          type: string
                        group:
                          description: Group is the API group, empty for the core
                            group.
                          type: string
                        kind:
                          description: Kind is the object's kind.
                          type: string
                        logs:
                          description: Logs are the last lines that a Job or Pod wrote.
                          items:
                            type: string
                          type: array
                        message:
                          description: Message says what it waits for or why it failed.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is empty for a cluster-scoped object.
                          type: string
                        released:
                          description: Released means that davit's finalizer is off
                            the object and its TTL is back.
                          type: boolean
                        showLogs:
                          description: ShowLogs means that the chart's hook-output-log-policy
                            asks for the logs to be printed.
                          type: boolean
                        startedAt:
                          description: StartedAt is when the hook was reached.
                          format: date-time
                          type: string
                        state:
                          description: State is how far the hook has come.
                          type: string
                        uid:
                          description: UID is the only object that may be started
                            for this run.
                          type: string
                      required:
                      - event
                      - kind
                      - name
                      - state
                      type: object
                    type: array
                  id:
                    description: ID is stamped on the Helm record and on each hook.
                    type: string
                  inputs:
                    description: Inputs are what the revision was rendered from.
                    properties:
                      chart:
                        description: Chart is the chart. It is empty for a revision
                          that was adopted without one.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      configs:
                        description: Configs is the copy of the Instance's Configs,
                          each at one version.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      postRender:
                        description: PostRender is the copy of spec.postRender.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      profile:
                        description: Profile is the copy of the Profile.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      renderAs:
                        description: RenderAs is spec.renderAs.
                        properties:
                          namespace:
                            description: 'Namespace is the chart''s .Release.Namespace,
                              and that of each object that names none. It is created
                              when missing. Default: the release''s.'
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          releaseName:
                            description: 'ReleaseName is the chart''s .Release.Name.
                              Default: the name of the Helm release.'
                            maxLength: 53
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            type: string
                        type: object
                      storedValues:
                        description: StoredValues is spec.storedValues. Its content
                          holds a random salt, so the digest tells nothing about a
                          password.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      values:
                        description: Values is the copy of spec.values.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      valuesFrom:
                        description: ValuesFrom is the salted copy of what spec.valuesFrom
                          names.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                    type: object
                  phase:
                    description: Phase is how far it has come.
                    type: string
                  recordDigest:
                    description: RecordDigest is the salted digest of the stored manifest
                      and hooks, checked whenever they are read back.
                    type: string
                  retried:
                    description: Retried means that a retry request began it.
                    type: boolean
                  revision:
                    description: Revision is the Helm revision that it makes, tests
                      or uninstalls.
                    type: integer
                  rollbackTo:
                    description: RollbackTo is the revision that a rollback replays.
                    type: integer
                  skipHooks:
                    description: SkipHooks means that it undoes a change of Configs
                      or a failed install, and so runs no hooks.
                    type: boolean
                  startedAt:
                    description: StartedAt is when it began.
                    format: date-time
                    type: string
                  waiting:
                    description: Waiting lists the first objects that the phase waits
                      for.
                    items:
                      description: A WaitingObject is an object that an operation
                        waits for.
                      properties:
                        group:
                          description: Group is the API group, empty for the core
                            group.
                          type: string
                        kind:
                          description: Kind is the object's kind.
                          type: string
                        message:
                          description: Message says what is missing.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is empty for a cluster-scoped object.
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    type: array
                  waitingSince:
                    description: WaitingSince is when the phase's timeout began to
                      count.
                    format: date-time
                    type: string
                  warnings:
                    description: Warnings are about the chart, and stop nothing.
                    items:
                      type: string
                    type: array
                required:
                - action
                - generation
                - id
                - phase
                - startedAt
                type: object
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              operation:
                description: Operation is the running operation.
                properties:
                  action:
                    description: Action is what the operation does.
                    type: string
                  automatic:
                    description: Automatic means that nobody asked for it, so it deletes
                      no claim, Namespace, CRD or adopted object.
                    type: boolean
                  basis:
                    description: Basis is what a later change of Configs starts from.
                    properties:
                      configs:
                        description: Configs are the Configs that were asked for at
                          the time. A rollback may have deployed others.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      generated:
                        description: Generated is the salted digest of what the random
                          and time functions returned. The results are beside the
                          Helm record.
                        type: string
                      install:
                        description: Install is its .Release.IsInstall.
                        type: boolean
                      pin:
                        description: Pin is the spec.rollbackTo that was in force.
                        type: integer
                      revision:
                        description: Revision is the .Release.Revision that the chart
                          was rendered with.
                        type: integer
                    type: object
                  cause:
                    description: Cause says why the operation fails, or what blocks
                      an uninstall.
                    properties:
                      message:
                        description: Message is a sentence for people.
                        type: string
                      objects:
                        description: Objects are the objects at fault.
                        items:
                          description: A Diagnosis says what is wrong with one object.
                          properties:
                            container:
                              description: Container is the container at fault in
                                that pod.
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
                              description: Namespace is empty for a cluster-scoped
                                object.
                              type: string
                            pod:
                              description: Pod is the pod that shows the fault best.
                              type: string
                            reason:
                              description: 'Reason says why that pod does not work,
                                such as "CrashLoopBackOff: exit code 1".'
                              type: string
                          required:
                          - kind
                          - name
                          type: object
                        type: array
                      reason:
                        description: Reason is a word for programs.
                        type: string
                    required:
                    - message
                    - reason
                    type: object
                  chart:
                    description: Chart is the chart's name and version.
                    type: string
                  failedIn:
                    description: FailedIn is the phase in which the cause arose.
                    type: string
                  generation:
                    description: Generation is the generation of the spec that started
                      it.
                    format: int64
                    type: integer
                  hooks:
                    description: Hooks are the hooks reached so far, in order.
                    items:
                      description: A HookRun is the journal of one hook at one event.
                      properties:
                        deleteOnFailure:
                          description: DeleteOnFailure is the delete policy hook-failed.
                          type: boolean
                        deleteOnSuccess:
                          description: DeleteOnSuccess is the delete policy hook-succeeded.
                          type: boolean
                        event:
                          description: Event is Helm's name for the event, such as
                            pre-upgrade.
                          type: string
                        finishedAt:
                          description: FinishedAt is when its result was recorded.
                          format: date-time
                          type: string
                        group:
                          description: Group is the API group, empty for the core
                            group.
                          type: string
                        kind:
                          description: Kind is the object's kind.
                          type: string
                        logs:
                          description: Logs are the last lines that a Job or Pod wrote.
                          items:
                            type: string
                          type: array
                        message:
                          description: Message says what it waits for or why it failed.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is empty for a cluster-scoped object.
                          type: string
                        released:
                          description: Released means that davit's finalizer is off
                            the object and its TTL is back.
                          type: boolean
                        showLogs:
                          description: ShowLogs means that the chart's hook-output-log-policy
                            asks for the logs to be printed.
                          type: boolean
                        startedAt:
                          description: StartedAt is when the hook was reached.
                          format: date-time
                          type: string
                        state:
                          description: State is how far the hook has come.
                          type: string
                        uid:
                          description: UID is the only object that may be started
                            for this run.
                          type: string
                      required:
                      - event
                      - kind
                      - name
                      - state
                      type: object
                    type: array
                  id:
                    description: ID is stamped on the Helm record and on each hook.
                    type: string
                  inputs:
                    description: Inputs are what the revision was rendered from.
                    properties:
                      chart:
                        description: Chart is the chart. It is empty for a revision
                          that was adopted without one.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      configs:
                        description: Configs is the copy of the Instance's Configs,
                          each at one version.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      postRender:
                        description: PostRender is the copy of spec.postRender.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      profile:
                        description: Profile is the copy of the Profile.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      renderAs:
                        description: RenderAs is spec.renderAs.
                        properties:
                          namespace:
                            description: 'Namespace is the chart''s .Release.Namespace,
                              and that of each object that names none. It is created
                              when missing. Default: the release''s.'
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          releaseName:
                            description: 'ReleaseName is the chart''s .Release.Name.
                              Default: the name of the Helm release.'
                            maxLength: 53
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            type: string
                        type: object
                      storedValues:
                        description: StoredValues is spec.storedValues. Its content
                          holds a random salt, so the digest tells nothing about a
                          password.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      values:
                        description: Values is the copy of spec.values.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      valuesFrom:
                        description: ValuesFrom is the salted copy of what spec.valuesFrom
                          names.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                    type: object
                  phase:
                    description: Phase is how far it has come.
                    type: string
                  recordDigest:
                    description: RecordDigest is the salted digest of the stored manifest
                      and hooks, checked whenever they are read back.
                    type: string
                  retried:
                    description: Retried means that a retry request began it.
                    type: boolean
                  revision:
                    description: Revision is the Helm revision that it makes, tests
                      or uninstalls.
                    type: integer
                  rollbackTo:
                    description: RollbackTo is the revision that a rollback replays.
                    type: integer
                  skipHooks:
                    description: SkipHooks means that it undoes a change of Configs
                      or a failed install, and so runs no hooks.
                    type: boolean
                  startedAt:
                    description: StartedAt is when it began.
                    format: date-time
                    type: string
                  waiting:
                    description: Waiting lists the first objects that the phase waits
                      for.
                    items:
                      description: A WaitingObject is an object that an operation
                        waits for.
                      properties:
                        group:
                          description: Group is the API group, empty for the core
                            group.
                          type: string
                        kind:
                          description: Kind is the object's kind.
                          type: string
                        message:
                          description: Message says what is missing.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is empty for a cluster-scoped object.
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    type: array
                  waitingSince:
                    description: WaitingSince is when the phase's timeout began to
                      count.
                    format: date-time
                    type: string
                  warnings:
                    description: Warnings are about the chart, and stop nothing.
                    items:
                      type: string
                    type: array
                required:
                - action
                - generation
                - id
                - phase
                - startedAt
                type: object
              outcomes:
                description: Outcomes are the recent results, oldest first, for callers
                  that wait on a generation.
                items:
                  description: An Outcome is the result of an operation, or of a refusal
                    to start one.
                  properties:
                    action:
                      description: Action is what was asked for.
                      type: string
                    automatic:
                      description: Automatic marks a rollback after a failure.
                      type: boolean
                    generation:
                      description: Generation is the generation of the spec that asked
                        for it.
                      format: int64
                      type: integer
                    message:
                      description: Message is a summary in one line.
                      type: string
                    result:
                      description: Result is how it ended.
                      type: string
                    revision:
                      description: Revision is the revision that it made or tested.
                      type: integer
                    time:
                      description: Time is when it ended.
                      format: date-time
                      type: string
                  required:
                  - action
                  - generation
                  - result
                  - time
                  type: object
                type: array
              place:
                description: Place is where the release is.
                properties:
                  cluster:
                    description: Cluster names a Cluster. It is empty for the hub.
                    type: string
                  namespace:
                    description: Namespace is the release's namespace.
                    type: string
                  releaseName:
                    description: ReleaseName is the name of the Helm release.
                    type: string
                  storageNamespace:
                    description: StorageNamespace holds Helm's records.
                    type: string
                required:
                - namespace
                - releaseName
                - storageNamespace
                type: object
              revision:
                description: Revision is the number of the deployed revision.
                type: integer
              setAside:
                description: SetAside is the failure of an upgrade, while a change
                  of Configs is made without that upgrade, or a move is refused.
                properties:
                  action:
                    description: Action is what was tried.
                    type: string
                  advice:
                    description: Advice says what davit did about it and what the
                      user can do.
                    type: string
                  generation:
                    description: Generation is the generation of the spec that was
                      tried.
                    format: int64
                    type: integer
                  inputs:
                    description: Inputs are the inputs that failed.
                    properties:
                      chart:
                        description: Chart is the chart. It is empty for a revision
                          that was adopted without one.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      configs:
                        description: Configs is the copy of the Instance's Configs,
                          each at one version.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      postRender:
                        description: PostRender is the copy of spec.postRender.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      profile:
                        description: Profile is the copy of the Profile.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      renderAs:
                        description: RenderAs is spec.renderAs.
                        properties:
                          namespace:
                            description: 'Namespace is the chart''s .Release.Namespace,
                              and that of each object that names none. It is created
                              when missing. Default: the release''s.'
                            maxLength: 63
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                            type: string
                          releaseName:
                            description: 'ReleaseName is the chart''s .Release.Name.
                              Default: the name of the Helm release.'
                            maxLength: 53
                            pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                            type: string
                        type: object
                      storedValues:
                        description: StoredValues is spec.storedValues. Its content
                          holds a random salt, so the digest tells nothing about a
                          password.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      values:
                        description: Values is the copy of spec.values.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      valuesFrom:
                        description: ValuesFrom is the salted copy of what spec.valuesFrom
                          names.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                    type: object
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
                  recoverTo:
                    description: RecoverTo is the revision that an automatic rollback
                      has yet to restore.
                    type: integer
                  refused:
                    description: Refused means that nothing was changed. Any change
                      of the spec then tries again.
                    type: boolean
                  revision:
                    description: Revision is the revision that failed.
                    type: integer
                  rollbackTo:
                    description: RollbackTo is the pinned revision that failed.
                    type: integer
                required:
                - action
                - generation
                - message
                - reason
                type: object
              source:
                description: Source is the chart that a URL or a Bundle resolved to.
                properties:
                  bundle:
                    description: Bundle is the Bundle that an Instance took it from.
                    type: string
                  content:
                    description: Content is the copy on the hub.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  digest:
                    description: Digest is the verified digest of the download.
                    type: string
                  from:
                    description: From is the source that was resolved.
                    properties:
                      content:
                        description: Content is an uploaded chart or folder of manifests.
                        maxLength: 71
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      digest:
                        description: 'Digest is what the download must hash to: the
                          manifest in an OCI registry, otherwise the archive.'
                        pattern: ^sha256:[0-9a-f]{64}$
                        type: string
                      name:
                        description: Name is the chart's name in a chart repository.
                        type: string
                      passCredentials:
                        description: PassCredentials sends the credentials to other
                          hosts that a repository's index names.
                        type: boolean
                      plainHTTP:
                        description: PlainHTTP reaches an OCI registry without TLS.
                        type: boolean
                      secretName:
                        description: |-
                          SecretName names a Secret in this namespace with any of the keys username, password,
                          .dockerconfigjson, ca.crt, tls.crt and tls.key.
                        type: string
                      url:
                        description: |-
                          URL is a chart in an OCI registry (oci://host/path/chart), a chart repository
                          (https://host/path, with name), or a chart archive (https://host/chart.tgz, without name).
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: 'must start with oci://, https:// or http:// and
                            hold no credentials: put those in a Secret'
                          rule: self.matches('^(oci|https?)://[^/@]+(/.*)?$')
                      version:
                        description: |-
                          Version is an exact version or a range. Empty means the newest that is no prerelease.
                          The match is pinned in the status until this source changes or a retry is requested.
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: set either url or content
                      rule: has(self.url) != has(self.content)
                    - message: name, version, digest and secretName need a url
                      rule: has(self.url) || !(has(self.name) || has(self.version)
                        || has(self.digest) || has(self.secretName))
                  name:
                    description: Name is the chart's own name.
                    type: string
                  version:
                    description: Version is the chart's own version.
                    type: string
                required:
                - content
                - from
                type: object
              switchedOff:
                description: SwitchedOff are the chart's own objects that Configs
                  have taken away since the last install or upgrade.
                items:
                  description: An ObjectRef identifies an object on the target cluster.
                    The API version is no part of its identity.
                  properties:
                    group:
                      description: Group is the API group, empty for the core group.
                      type: string
                    kind:
                      description: Kind is the object's kind.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    namespace:
                      description: Namespace is empty for a cluster-scoped object.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
              testRuns:
                description: TestRuns are those of the spec that have begun, oldest
                  first.
                items:
                  description: A TestRun is the journal of one of spec.testRuns.
                  properties:
                    finishedAt:
                      description: FinishedAt is when the last test ended.
                      format: date-time
                      type: string
                    name:
                      description: Name is the run's name in the spec.
                      type: string
                    operation:
                      description: Operation has a result for each test.
                      properties:
                        action:
                          description: Action is what the operation does.
                          type: string
                        automatic:
                          description: Automatic means that nobody asked for it, so
                            it deletes no claim, Namespace, CRD or adopted object.
                          type: boolean
                        basis:
                          description: Basis is what a later change of Configs starts
                            from.
                          properties:
                            configs:
                              description: Configs are the Configs that were asked
                                for at the time. A rollback may have deployed others.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            generated:
                              description: Generated is the salted digest of what
                                the random and time functions returned. The results
                                are beside the Helm record.
                              type: string
                            install:
                              description: Install is its .Release.IsInstall.
                              type: boolean
                            pin:
                              description: Pin is the spec.rollbackTo that was in
                                force.
                              type: integer
                            revision:
                              description: Revision is the .Release.Revision that
                                the chart was rendered with.
                              type: integer
                          type: object
                        cause:
                          description: Cause says why the operation fails, or what
                            blocks an uninstall.
                          properties:
                            message:
                              description: Message is a sentence for people.
                              type: string
                            objects:
                              description: Objects are the objects at fault.
                              items:
                                description: A Diagnosis says what is wrong with one
                                  object.
                                properties:
                                  container:
                                    description: Container is the container at fault
                                      in that pod.
                                    type: string
                                  events:
                                    description: Events are the recent events of the
                                      object and of what it owns.
                                    items:
                                      type: string
                                    type: array
                                  group:
                                    description: Group is the API group, empty for
                                      the core group.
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
                                    description: Namespace is empty for a cluster-scoped
                                      object.
                                    type: string
                                  pod:
                                    description: Pod is the pod that shows the fault
                                      best.
                                    type: string
                                  reason:
                                    description: 'Reason says why that pod does not
                                      work, such as "CrashLoopBackOff: exit code 1".'
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                              type: array
                            reason:
                              description: Reason is a word for programs.
                              type: string
                          required:
                          - message
                          - reason
                          type: object
                        chart:
                          description: Chart is the chart's name and version.
                          type: string
                        failedIn:
                          description: FailedIn is the phase in which the cause arose.
                          type: string
                        generation:
                          description: Generation is the generation of the spec that
                            started it.
                          format: int64
                          type: integer
                        hooks:
                          description: Hooks are the hooks reached so far, in order.
                          items:
                            description: A HookRun is the journal of one hook at one
                              event.
                            properties:
                              deleteOnFailure:
                                description: DeleteOnFailure is the delete policy
                                  hook-failed.
                                type: boolean
                              deleteOnSuccess:
                                description: DeleteOnSuccess is the delete policy
                                  hook-succeeded.
                                type: boolean
                              event:
                                description: Event is Helm's name for the event, such
                                  as pre-upgrade.
                                type: string
                              finishedAt:
                                description: FinishedAt is when its result was recorded.
                                format: date-time
                                type: string
                              group:
                                description: Group is the API group, empty for the
                                  core group.
                                type: string
                              kind:
                                description: Kind is the object's kind.
                                type: string
                              logs:
                                description: Logs are the last lines that a Job or
                                  Pod wrote.
                                items:
                                  type: string
                                type: array
                              message:
                                description: Message says what it waits for or why
                                  it failed.
                                type: string
                              name:
                                description: Name is the object's name.
                                type: string
                              namespace:
                                description: Namespace is empty for a cluster-scoped
                                  object.
                                type: string
                              released:
                                description: Released means that davit's finalizer
                                  is off the object and its TTL is back.
                                type: boolean
                              showLogs:
                                description: ShowLogs means that the chart's hook-output-log-policy
                                  asks for the logs to be printed.
                                type: boolean
                              startedAt:
                                description: StartedAt is when the hook was reached.
                                format: date-time
                                type: string
                              state:
                                description: State is how far the hook has come.
                                type: string
                              uid:
                                description: UID is the only object that may be started
                                  for this run.
                                type: string
                            required:
                            - event
                            - kind
                            - name
                            - state
                            type: object
                          type: array
                        id:
                          description: ID is stamped on the Helm record and on each
                            hook.
                          type: string
                        inputs:
                          description: Inputs are what the revision was rendered from.
                          properties:
                            chart:
                              description: Chart is the chart. It is empty for a revision
                                that was adopted without one.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            configs:
                              description: Configs is the copy of the Instance's Configs,
                                each at one version.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            postRender:
                              description: PostRender is the copy of spec.postRender.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            profile:
                              description: Profile is the copy of the Profile.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            renderAs:
                              description: RenderAs is spec.renderAs.
                              properties:
                                namespace:
                                  description: 'Namespace is the chart''s .Release.Namespace,
                                    and that of each object that names none. It is
                                    created when missing. Default: the release''s.'
                                  maxLength: 63
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                                  type: string
                                releaseName:
                                  description: 'ReleaseName is the chart''s .Release.Name.
                                    Default: the name of the Helm release.'
                                  maxLength: 53
                                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                                  type: string
                              type: object
                            storedValues:
                              description: StoredValues is spec.storedValues. Its
                                content holds a random salt, so the digest tells nothing
                                about a password.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            values:
                              description: Values is the copy of spec.values.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                            valuesFrom:
                              description: ValuesFrom is the salted copy of what spec.valuesFrom
                                names.
                              maxLength: 71
                              pattern: ^sha256:[0-9a-f]{64}$
                              type: string
                          type: object
                        phase:
                          description: Phase is how far it has come.
                          type: string
                        recordDigest:
                          description: RecordDigest is the salted digest of the stored
                            manifest and hooks, checked whenever they are read back.
                          type: string
                        retried:
                          description: Retried means that a retry request began it.
                          type: boolean
                        revision:
                          description: Revision is the Helm revision that it makes,
                            tests or uninstalls.
                          type: integer
                        rollbackTo:
                          description: RollbackTo is the revision that a rollback
                            replays.
                          type: integer
                        skipHooks:
                          description: SkipHooks means that it undoes a change of
                            Configs or a failed install, and so runs no hooks.
                          type: boolean
                        startedAt:
                          description: StartedAt is when it began.
                          format: date-time
                          type: string
                        waiting:
                          description: Waiting lists the first objects that the phase
                            waits for.
                          items:
                            description: A WaitingObject is an object that an operation
                              waits for.
                            properties:
                              group:
                                description: Group is the API group, empty for the
                                  core group.
                                type: string
                              kind:
                                description: Kind is the object's kind.
                                type: string
                              message:
                                description: Message says what is missing.
                                type: string
                              name:
                                description: Name is the object's name.
                                type: string
                              namespace:
                                description: Namespace is empty for a cluster-scoped
                                  object.
                                type: string
                            required:
                            - kind
                            - name
                            type: object
                          type: array
                        waitingSince:
                          description: WaitingSince is when the phase's timeout began
                            to count.
                          format: date-time
                          type: string
                        warnings:
                          description: Warnings are about the chart, and stop nothing.
                          items:
                            type: string
                          type: array
                      required:
                      - action
                      - generation
                      - id
                      - phase
                      - startedAt
                      type: object
                  required:
                  - name
                  - operation
                  type: object
                type: array
              unhealthy:
                description: Unhealthy lists the first objects that have stopped being
                  ready since the last operation, with the causes.
                items:
                  description: A Diagnosis says what is wrong with one object.
                  properties:
                    container:
                      description: Container is the container at fault in that pod.
                      type: string
                    events:
                      description: Events are the recent events of the object and
                        of what it owns.
                      items:
                        type: string
                      type: array
                    group:
                      description: Group is the API group, empty for the core group.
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
                      description: 'Reason says why that pod does not work, such as
                        "CrashLoopBackOff: exit code 1".'
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
            type: object
            x-kubernetes-map-type: atomic
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'a release name has at most 53 characters: shorten the name or
            set spec.releaseName'
          rule: has(self.spec.releaseName) || size(self.metadata.name) <= 53
    served: true
    storage: true
    subresources:
      status: {}
