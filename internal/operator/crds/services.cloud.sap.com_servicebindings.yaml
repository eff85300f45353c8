---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: servicebindings.services.cloud.sap.com
spec:
  group: services.cloud.sap.com
  names:
    kind: ServiceBinding
    listKind: ServiceBindingList
    plural: servicebindings
    singular: servicebinding
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.serviceInstanceName
      name: Instance
      type: string
    - jsonPath: .status.conditions[0].reason
      name: Status
      type: string
    - jsonPath: .status.ready
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.bindingID
      name: ID
      priority: 1
      type: string
    - jsonPath: .status.conditions[0].message
      name: Message
      priority: 1
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: A ServiceBinding puts credentials for a ServiceInstance in a
          Secret.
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
              ServiceBindingSpec says which credentials are wanted, and in which form.
              Once it is bound, only credentialsRotationPolicy, secretTemplate and deletionPolicy may change.
            properties:
              credentialsRotationPolicy:
                description: CredentialsRotationPolicy replaces the credentials from
                  time to time.
                properties:
                  enabled:
                    description: Enabled turns it on.
                    type: boolean
                  rotatedBindingTTL:
                    default: 48h
                    description: 'RotatedBindingTTL is how long the old credentials
                      stay valid. Default: 48h.'
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration such as 48h or 90m
                      rule: size(self) == 0 || duration(self) >= duration('0s')
                  rotationFrequency:
                    default: 72h
                    description: 'RotationFrequency is the time between rotations.
                      Default: 72h.'
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: must be a duration such as 72h or 90m
                      rule: size(self) == 0 || duration(self) >= duration('0s')
                required:
                - enabled
                type: object
              deletionPolicy:
                description: DeletionPolicy Orphan keeps what exists remotely when
                  the object is deleted. A new object of the same name adopts it.
                enum:
                - Delete
                - Orphan
                type: string
              externalName:
                description: 'ExternalName is the remote name. Default: the object''s.'
                maxLength: 100
                type: string
              parameters:
                description: Parameters go to the broker. Keep secrets out of them.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              parametersFrom:
                description: ParametersFrom are JSON objects in Secrets, which are
                  merged with parameters. No top-level key may occur twice.
                items:
                  description: A ParametersSource is one JSON object.
                  properties:
                    secretKeyRef:
                      description: SecretKeyRef is a key of a Secret in the object's
                        own namespace.
                      properties:
                        key:
                          description: Key is the key.
                          type: string
                        name:
                          description: Name is the Secret's name.
                          type: string
                      required:
                      - key
                      - name
                      type: object
                  type: object
                type: array
              secretKey:
                description: SecretKey puts all credentials under this one key, as
                  JSON.
                type: string
              secretName:
                description: 'SecretName names the Secret, in the binding''s namespace.
                  Default: the object''s name.'
                type: string
              secretRootKey:
                description: SecretRootKey puts all that the Secret would have under
                  this one key, as JSON.
                type: string
              secretTemplate:
                description: SecretTemplate is a Go template that makes the Secret's
                  YAML from .credentials and .instance.
                type: string
              serviceInstanceName:
                description: ServiceInstanceName names the ServiceInstance.
                minLength: 1
                type: string
              serviceInstanceNamespace:
                description: 'ServiceInstanceNamespace is its namespace. Default:
                  the binding''s.'
                type: string
              userInfo:
                description: UserInfo goes to the server as the originating identity.
                  Whoever sets it must be that user.
                properties:
                  extra:
                    additionalProperties:
                      description: ExtraValue masks the value so protobuf can generate
                      items:
                        type: string
                      type: array
                    description: extra is any additional information provided by the
                      authenticator.
                    type: object
                  groups:
                    description: groups is the names of groups this user is a part
                      of.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: atomic
                  uid:
                    description: |-
                      uid is a unique value that identifies this user across time. If this user is
                      deleted and another user by the same name is added, they will have
                      different UIDs.
                    type: string
                  username:
                    description: username is the name that uniquely identifies this
                      user among all active users.
                    type: string
                type: object
            required:
            - serviceInstanceName
            type: object
          status:
            description: ServiceBindingStatus is how the binding stands.
            properties:
              asyncBindFailed:
                description: AsyncBindFailed is not used.
                type: boolean
              bindingID:
                description: BindingID is the binding's remote id.
                type: string
              conditions:
                description: Conditions begin with Succeeded, which is about the last
                  operation. Ready says whether the service can be used.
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
              instanceID:
                description: InstanceID is the instance's remote id.
                type: string
              journal:
                description: Journal is what a successor needs to go on.
                properties:
                  access:
                    description: Access is the Secret, as namespace/name, with whose
                      credentials Service Manager last showed the resource.
                    type: string
                  account:
                    description: Account is the digest of the URLs that it had then.
                    type: string
                  applied:
                    description: Applied is what the resource is made with, or was
                      last updated with.
                    properties:
                      choice:
                        description: Choice is the offering and the plan as the spec
                          named them. While it does, their ids stay whatever the catalog
                          calls them.
                        type: string
                      instanceID:
                        description: InstanceID is a binding's instance.
                        type: string
                      maintenanceVersion:
                        description: MaintenanceVersion is the version of the plan's
                          maintenance_info.
                        type: string
                      name:
                        description: Name is the remote name.
                        type: string
                      offeringID:
                        description: OfferingID is the offering's id.
                        type: string
                      parameters:
                        description: Parameters is the digest of the merged parameters.
                        type: string
                      planID:
                        description: PlanID is the plan's id.
                        type: string
                      predecessor:
                        description: Predecessor is the binding that this one succeeds.
                        type: string
                      spec:
                        description: Spec is the digest of the fields that the rest
                          was made from.
                        type: string
                    type: object
                  broker:
                    description: Broker is the ServiceBroker that has the resource.
                      Without one it is in Service Manager.
                    type: string
                  call:
                    description: Call is written before a create or an update is sent,
                      and stays until its outcome is known.
                    properties:
                      accepted:
                        description: Accepted is when the server answered that it
                          had begun. The call is polled from then on.
                        format: date-time
                        type: string
                      fetched:
                        description: Fetched is true once credentials may have been
                          given out for it.
                        type: boolean
                      follows:
                        description: Follows is the resource's last operation before
                          it, by which a successor tells whether it has arrived.
                        type: string
                      generation:
                        description: Generation is the one that it was made for.
                        format: int64
                        type: integer
                      id:
                        description: ID is the id that davit has chosen for a resource
                          on a broker.
                        type: string
                      operation:
                        description: Operation is the server's name for it.
                        type: string
                      sent:
                        description: Sent is when a create was first sent.
                        format: date-time
                        type: string
                      terms:
                        description: Terms are what an update sends.
                        properties:
                          choice:
                            description: Choice is the offering and the plan as the
                              spec named them. While it does, their ids stay whatever
                              the catalog calls them.
                            type: string
                          instanceID:
                            description: InstanceID is a binding's instance.
                            type: string
                          maintenanceVersion:
                            description: MaintenanceVersion is the version of the
                              plan's maintenance_info.
                            type: string
                          name:
                            description: Name is the remote name.
                            type: string
                          offeringID:
                            description: OfferingID is the offering's id.
                            type: string
                          parameters:
                            description: Parameters is the digest of the merged parameters.
                            type: string
                          planID:
                            description: PlanID is the plan's id.
                            type: string
                          predecessor:
                            description: Predecessor is the binding that this one
                              succeeds.
                            type: string
                          spec:
                            description: Spec is the digest of the fields that the
                              rest was made from.
                            type: string
                        type: object
                      type:
                        description: Type is what it does.
                        type: string
                    type: object
                  checked:
                    description: Checked is when the resource was last seen to exist.
                    format: date-time
                    type: string
                  discard:
                    description: Discard is true while what a failed create has left
                      must be deleted.
                    type: boolean
                  doubtful:
                    description: Doubtful is true when the resource may differ from
                      that, as after a failed update.
                    type: boolean
                  last:
                    description: Last is the last operation that succeeded.
                    type: string
                  made:
                    description: Made is true once the resource has been created successfully.
                      From then on it is never created again unasked.
                    type: boolean
                  missing:
                    description: Missing is true while the server does not have the
                      resource.
                    type: boolean
                  renew:
                    description: Renew is when the broker wants a binding to be replaced.
                    format: date-time
                    type: string
                  retries:
                    additionalProperties:
                      description: A Retry is the failure of a step, and when to try
                        again.
                      properties:
                        at:
                          description: At is the time of the next try. Without it,
                            only other inputs bring one.
                          format: date-time
                          type: string
                        failures:
                          description: Failures counts them since the last success
                            or change of the spec.
                          type: integer
                        generation:
                          description: Generation is the one that failed.
                          format: int64
                          type: integer
                        inputs:
                          description: Inputs is the digest of the credentials and
                            parameters that it failed with. Others are tried at once.
                          type: string
                        message:
                          description: Message is its text.
                          type: string
                        reason:
                          description: Reason is that of the last one.
                          type: string
                      type: object
                    description: Retries has the last failure of each step that has
                      not succeeded since.
                    type: object
                  rotation:
                    description: Rotation is the rotation that runs.
                    properties:
                      predecessor:
                        description: Predecessor is the retired binding's id, once
                          it has been handed over.
                        type: string
                      suffix:
                        description: Suffix ends the names of the retired binding.
                        type: string
                    type: object
                  secret:
                    description: Secret describes a binding's Secret as it was written.
                    properties:
                      annotations:
                        description: Annotations are the keys of davit's annotations.
                        items:
                          type: string
                        type: array
                      bindingID:
                        description: BindingID is the binding whose credentials it
                          has.
                        type: string
                      content:
                        description: Content is the digest of its type, its data and
                          these labels and annotations.
                        type: string
                      generation:
                        description: Generation is the one that it was written for.
                        format: int64
                        type: integer
                      instance:
                        description: Instance is the digest of what it took from the
                          ServiceInstance.
                        type: string
                      labels:
                        description: Labels are the keys of davit's labels.
                        items:
                          type: string
                        type: array
                      uid:
                        description: UID is the Secret's.
                        type: string
                    type: object
                  unusable:
                    description: Unusable is true when the broker has said so of an
                      instance. It then gets no new bindings.
                    type: boolean
                type: object
              lastCredentialsRotationTime:
                description: LastCredentialsRotationTime is when the last rotation
                  ended.
                format: date-time
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that Succeeded describes.
                format: int64
                type: integer
              operationType:
                description: OperationType is that operation's type.
                type: string
              operationURL:
                description: OperationURL is the path that is polled.
                type: string
              ready:
                description: Ready is the status of that condition.
                type: string
              subaccountID:
                description: SubaccountID is the subaccount in Service Manager.
                type: string
            required:
            - conditions
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
