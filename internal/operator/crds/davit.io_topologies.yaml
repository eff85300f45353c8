---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: topologies.davit.io
spec:
  group: davit.io
  names:
    categories:
    - davit
    kind: Topology
    listKind: TopologyList
    plural: topologies
    singular: topology
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.deploymentID
      name: ID
      type: string
    - jsonPath: .spec.cluster
      name: Cluster
      type: string
    - jsonPath: .status.phase
      name: Phase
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
        description: |-
          A Topology is a deployment of a TOSCA topology. It runs that one's workflows, and owns an Instance for each node that has objects.
          It is served with --enable tosca.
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
            description: TopologySpec says what to deploy, and where. A change of
              archive, definitions, inputs, storedInputs or prefix updates the deployment
              in place.
            properties:
              archive:
                description: Archive is an uploaded archive.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              cluster:
                description: 'Cluster names the Cluster that it is deployed on. Default:
                  the hub.'
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              definitions:
                description: Definitions is one TOSCA file, in place of archive. Anyone
                  who can read the Topology sees it.
                maxLength: 262144
                type: string
              deletionPolicy:
                description: DeletionPolicy says what deleting the Topology does.
                  By default it undeploys, but leaves plain Helm releases when it
                  goes with its CRD or its namespace.
                enum:
                - Delete
                - Orphan
                type: string
              deploymentID:
                description: 'DeploymentID is the id in Yorc''s API, from which the
                  default namespace has its name. Default: the Topology''s name.'
                maxLength: 253
                pattern: ^[-_0-9a-zA-Z]+$
                type: string
              inputs:
                additionalProperties:
                  x-kubernetes-preserve-unknown-fields: true
                description: Inputs give the topology's inputs their values. Anyone
                  who can read the Topology sees them.
                type: object
              prefix:
                description: Prefix begins the names of the objects of legacy containers.
                maxLength: 30
                type: string
              requests:
                description: Requests are taken up in order, each once. Those that
                  status.answers has may be taken out.
                items:
                  description: A TopologyRequest asks for a task, or acts on one.
                  properties:
                    action:
                      description: Action is what is asked for.
                      enum:
                      - Deploy
                      - Undeploy
                      - Purge
                      - Scale
                      - Call
                      - Run
                      - Cancel
                      - Resume
                      - Mark
                      type: string
                    continueOnError:
                      description: ContinueOnError has Run go on after a failed step.
                      type: boolean
                    delta:
                      description: Delta is what Scale adds instead, within the node's
                        bounds.
                      format: int32
                      type: integer
                    id:
                      description: ID is new for each request. A task that it starts
                        has it too.
                      maxLength: 40
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    inputs:
                      additionalProperties:
                        type: string
                      description: Inputs are those of the workflow or the operation,
                        as text.
                      type: object
                    node:
                      description: Node is the one that Scale or Call is for.
                      type: string
                    nodes:
                      description: Nodes, if there are any, are the only ones whose
                        steps Run runs.
                      items:
                        type: string
                      type: array
                    operation:
                      description: Operation is the one that Call calls, with its
                        interface.
                      type: string
                    replicas:
                      description: Replicas is the count that Scale sets.
                      format: int32
                      minimum: 0
                      type: integer
                    state:
                      description: 'State is what Mark gives it: DONE or INITIAL.'
                      type: string
                    step:
                      description: Step is the one that Mark marks.
                      type: string
                    stopOnError:
                      description: StopOnError has Undeploy or Purge stop after one.
                      type: boolean
                    task:
                      description: Task is the id of the one that Cancel, Resume or
                        Mark is for.
                      type: string
                    workflow:
                      description: Workflow is the one that Run runs.
                      type: string
                  required:
                  - action
                  - id
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - id
                x-kubernetes-list-type: map
              serviceAccountName:
                description: 'ServiceAccountName is that of its Instances, and reads
                  the Secrets of get_secret. Default: the operator''s own rights.'
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                type: string
              storedInputs:
                description: StoredInputs are those that the CLI uploaded. They are
                  laid over inputs.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              targetNamespace:
                description: 'TargetNamespace is for the objects that name none. It
                  is created when missing, and then goes with the deployment. Default:
                  the id in lower case.'
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                type: string
              timeouts:
                description: Timeouts limit its waits.
                properties:
                  delete:
                    description: 'Delete limits the wait for a node''s objects to
                      go, and for the namespace. Default: 5m.'
                    type: string
                  job:
                    description: 'Job limits each Job. Default: 24h.'
                    type: string
                  ready:
                    description: 'Ready limits the wait for a node''s objects to be
                      ready, and for a Job''s pod to start. Default: 5m.'
                    type: string
                type: object
            type: object
            x-kubernetes-validations:
            - message: give either archive or definitions
              rule: has(self.archive) != has(self.definitions)
            - message: cluster cannot change
              rule: has(self.cluster) == has(oldSelf.cluster) && (!has(self.cluster)
                || self.cluster == oldSelf.cluster)
            - message: deploymentID cannot change
              rule: has(self.deploymentID) == has(oldSelf.deploymentID) && (!has(self.deploymentID)
                || self.deploymentID == oldSelf.deploymentID)
            - message: targetNamespace cannot change
              rule: has(self.targetNamespace) == has(oldSelf.targetNamespace) && (!has(self.targetNamespace)
                || self.targetNamespace == oldSelf.targetNamespace)
          status:
            default:
              observedGeneration: -1
            description: TopologyStatus is a Topology's journal and the summary of
              it.
            properties:
              answers:
                description: Answers has each request of the spec that has been taken
                  up, and the last few before those.
                items:
                  description: An Answer says that a request has been taken up.
                  properties:
                    id:
                      description: ID is the request's.
                      type: string
                    refusal:
                      description: Refusal says why nothing was done.
                      type: string
                  required:
                  - id
                  type: object
                type: array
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
              declined:
                description: Declined is what the spec had when it was undeployed.
                  That is not deployed unasked.
                properties:
                  archive:
                    description: Archive is spec.archive, or the copy of spec.definitions.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  inputs:
                    description: Inputs is the copy of spec.inputs.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  prefix:
                    description: Prefix is spec.prefix.
                    type: string
                  storedInputs:
                    description: StoredInputs is spec.storedInputs.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                type: object
              deployed:
                description: Deployed is what the last of those is made from. All
                  tasks go by it.
                properties:
                  archive:
                    description: Archive is spec.archive, or the copy of spec.definitions.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  inputs:
                    description: Inputs is the copy of spec.inputs.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                  prefix:
                    description: Prefix is spec.prefix.
                    type: string
                  storedInputs:
                    description: StoredInputs is spec.storedInputs.
                    maxLength: 71
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                type: object
              log:
                description: Log says how far the log has been written.
                properties:
                  cursors:
                    additionalProperties:
                      type: string
                    description: Cursors say how far each pod and container has been
                      relayed.
                    type: object
                    x-kubernetes-map-type: atomic
                  page:
                    description: Page is the number of the last one with the operator's
                      own entries.
                    type: integer
                  pending:
                    description: Pending are that page's entries, until it is known
                      to be stored.
                    items:
                      description: A LogEntry is a line of a Topology's log, or an
                        event if it has a kind.
                      properties:
                        attribute:
                          description: Attribute is the one that has changed.
                          type: string
                        count:
                          description: 'Count is how many it is about. Default: one.'
                          format: int32
                          type: integer
                        first:
                          description: First is the first of that node's instances
                            that it is about.
                          format: int32
                          type: integer
                        kind:
                          description: Kind says what an event is about.
                          type: string
                        level:
                          description: Level is a line's.
                          type: string
                        node:
                          description: Node is its node.
                          type: string
                        operation:
                          description: Operation is the one that the step or the task
                            calls, with its interface.
                          type: string
                        step:
                          description: Step is its step.
                          type: string
                        task:
                          description: Task is the id of its task.
                          type: string
                        taskType:
                          description: TaskType is that task's, in an event about
                            it.
                          type: string
                        text:
                          description: Text is a line, the new state of what an event
                            is about, or an attribute's value.
                          type: string
                        time:
                          description: Time is when it happened.
                          format: date-time
                          type: string
                        workflow:
                          description: Workflow is that task's.
                          type: string
                      required:
                      - time
                      type: object
                    type: array
                  relayed:
                    description: Relayed is the number of the last page with what
                      pods have shown and written.
                    type: integer
                type: object
              namespace:
                description: Namespace is that of the objects that name none.
                type: string
              nodes:
                description: Nodes are the node templates, by name.
                items:
                  description: A TopologyNode is the state of a node template.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: Attributes are as the live objects give them, but
                        for those that only repeat its name and state. A secret is
                        redacted.
                      type: object
                      x-kubernetes-map-type: atomic
                    instance:
                      description: Instance is the one that has its objects, while
                        there are any.
                      type: string
                    instances:
                      description: Instances is how many it has in TOSCA's sense,
                        numbered from 0.
                      format: int32
                      type: integer
                    job:
                      description: Job is its last.
                      properties:
                        name:
                          description: Name is the Job's, once that exists.
                          type: string
                        over:
                          description: Over means that nobody waits for it any more,
                            so that it is deleted.
                          type: boolean
                        run:
                          description: Run is its name among the Instance's testRuns.
                            It is written down before it is put there.
                          type: string
                        task:
                          description: Task is the one that has submitted it.
                          type: string
                      required:
                      - run
                      - task
                      type: object
                    message:
                      description: Message says what it waits for, or why it has failed.
                      type: string
                    name:
                      description: Name is the template's.
                      type: string
                    replicas:
                      description: Replicas is the count that its live workload wants.
                      format: int32
                      type: integer
                    scaledTo:
                      description: ScaledTo is the count that holds in place of the
                        topology's own, until it is undeployed.
                      format: int32
                      type: integer
                    state:
                      description: State is TOSCA's, such as started, or what a workflow
                        has set.
                      type: string
                  required:
                  - instances
                  - name
                  - state
                  type: object
                type: array
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              outputs:
                additionalProperties:
                  type: string
                description: Outputs are the topology's, as the live objects give
                  them. One that is not known yet is empty.
                type: object
                x-kubernetes-map-type: atomic
              phase:
                description: Phase is the deployment's status, in Yorc's words.
                type: string
              revision:
                description: Revision counts the deployments and updates that have
                  begun.
                type: integer
              salt:
                description: Salt is random content, which keeps the digests in its
                  Instances from telling anything about a password.
                maxLength: 71
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              tasks:
                description: Tasks are the running and the recent ones, oldest first.
                items:
                  description: A Task is one run of a workflow or of an operation.
                  properties:
                    attempt:
                      description: Attempt counts how often it was resumed.
                      type: integer
                    canceled:
                      description: Canceled means that it is to end.
                      type: boolean
                    closingSince:
                      description: ClosingSince is when it began to remove what its
                        steps have left.
                      format: date-time
                      type: string
                    counts:
                      additionalProperties:
                        format: int32
                        type: integer
                      description: Counts has what each scaling scales to, by step
                        and activity. A resumed one adds no change twice.
                      type: object
                      x-kubernetes-map-type: atomic
                    error:
                      description: Error says what has failed.
                      type: string
                    failedAt:
                      description: FailedAt is when a step failed that stops it. Running
                        steps have two minutes from then.
                      format: date-time
                      type: string
                    finishedAt:
                      description: FinishedAt is when it ended.
                      format: date-time
                      type: string
                    id:
                      description: ID is that of its request, if it had one.
                      type: string
                    order:
                      description: Order is what it carries out.
                      properties:
                        action:
                          description: Action is what is asked for.
                          enum:
                          - Deploy
                          - Undeploy
                          - Purge
                          - Scale
                          - Call
                          - Run
                          - Cancel
                          - Resume
                          - Mark
                          type: string
                        continueOnError:
                          description: ContinueOnError has Run go on after a failed
                            step.
                          type: boolean
                        delta:
                          description: Delta is what Scale adds instead, within the
                            node's bounds.
                          format: int32
                          type: integer
                        id:
                          description: ID is new for each request. A task that it
                            starts has it too.
                          maxLength: 40
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                          type: string
                        inputs:
                          additionalProperties:
                            type: string
                          description: Inputs are those of the workflow or the operation,
                            as text.
                          type: object
                        node:
                          description: Node is the one that Scale or Call is for.
                          type: string
                        nodes:
                          description: Nodes, if there are any, are the only ones
                            whose steps Run runs.
                          items:
                            type: string
                          type: array
                        operation:
                          description: Operation is the one that Call calls, with
                            its interface.
                          type: string
                        replicas:
                          description: Replicas is the count that Scale sets.
                          format: int32
                          minimum: 0
                          type: integer
                        state:
                          description: 'State is what Mark gives it: DONE or INITIAL.'
                          type: string
                        step:
                          description: Step is the one that Mark marks.
                          type: string
                        stopOnError:
                          description: StopOnError has Undeploy or Purge stop after
                            one.
                          type: boolean
                        task:
                          description: Task is the id of the one that Cancel, Resume
                            or Mark is for.
                          type: string
                        workflow:
                          description: Workflow is the one that Run runs.
                          type: string
                      required:
                      - action
                      - id
                      type: object
                    outputs:
                      additionalProperties:
                        type: string
                      description: Outputs are its workflow's.
                      type: object
                      x-kubernetes-map-type: atomic
                    revision:
                      description: Revision is the one that it belongs to.
                      type: integer
                    running:
                      description: Running says how far each running step has come.
                      items:
                        description: A StepRun is the journal of a running step.
                        properties:
                          activity:
                            description: Activity is the one that it is at, counted
                              from 0.
                            type: integer
                          name:
                            description: Name is the step's.
                            type: string
                          since:
                            description: Since is when that began.
                            format: date-time
                            type: string
                        required:
                        - name
                        - since
                        type: object
                      type: array
                    startedAt:
                      description: StartedAt is when it began.
                      format: date-time
                      type: string
                    state:
                      description: State is how it stands.
                      type: string
                    steps:
                      additionalProperties:
                        description: StepState is INITIAL, RUNNING, DONE, ERROR or
                          CANCELED.
                        type: string
                      description: Steps has the state of each, by name.
                      type: object
                      x-kubernetes-map-type: atomic
                    type:
                      description: Type says what it is for.
                      type: string
                  required:
                  - id
                  - order
                  - revision
                  - startedAt
                  - state
                  - type
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the name must have at most 63 characters, and no dot
          rule: size(self.metadata.name) <= 63 && !self.metadata.name.contains('.')
    served: true
    storage: true
    subresources:
      status: {}
