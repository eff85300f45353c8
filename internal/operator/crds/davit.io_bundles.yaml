---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: bundles.davit.io
spec:
  group: davit.io
  names:
    categories:
    - davit
    kind: Bundle
    listKind: BundleList
    plural: bundles
    singular: bundle
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.chart.name
      name: Chart
      type: string
    - jsonPath: .status.chart.version
      name: Version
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
        description: A Bundle is a named version of a chart or of plain manifests,
          which Instances share.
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
            description: BundleSpec says what a Bundle holds.
            properties:
              chart:
                description: Chart is where the chart comes from. A Bundle without
                  one only holds the name, and is not ready.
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
            type: object
          status:
            default:
              observedGeneration: -1
            description: BundleStatus says what a Bundle resolved to.
            properties:
              chart:
                description: Chart is the pinned chart.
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
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
