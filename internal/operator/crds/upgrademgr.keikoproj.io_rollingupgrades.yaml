---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: rollingupgrades.upgrademgr.keikoproj.io
spec:
  group: upgrademgr.keikoproj.io
  names:
    kind: RollingUpgrade
    listKind: RollingUpgradeList
    plural: rollingupgrades
    shortNames:
    - ru
    singular: rollingupgrade
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.currentStatus
      name: Status
      type: string
    - jsonPath: .status.totalNodes
      name: TotalNodes
      type: string
    - jsonPath: .status.nodesProcessed
      name: NodesProcessed
      type: string
    - jsonPath: .status.completePercentage
      name: Complete
      type: string
    - jsonPath: .spec.asgName
      name: Group
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A RollingUpgrade replaces the stale nodes of one Auto Scaling
          group, once.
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
            description: RollingUpgradeSpec says which group to rotate, and how. A
              change applies at once, but asgName and cluster must stay while it runs.
            properties:
              asgName:
                description: AsgName names the Auto Scaling group.
                type: string
              canary:
                description: Canary makes the first batch one node.
                type: boolean
              cluster:
                description: 'Cluster names the Cluster that has the group''s Nodes.
                  Only an administrator may set it. Default: the hub.'
                type: string
              forceRefresh:
                description: ForceRefresh also replaces the nodes that are older than
                  this object.
                type: boolean
              ignoreDrainFailures:
                description: 'IgnoreDrainFailures terminates a node whose drain has
                  failed. Default: the operator''s --ignore-drain-failures.'
                type: boolean
              leaveLoadBalancers:
                description: 'LeaveLoadBalancers labels a node as excluded from external
                  load balancers before it is drained. Default: true.'
                type: boolean
              loadBalancerDelaySeconds:
                description: 'LoadBalancerDelaySeconds is the pause between that label
                  and the first eviction. Default: none.'
                type: integer
              nodeIntervalSeconds:
                description: NodeIntervalSeconds is the least time from a termination
                  to the next drain.
                type: integer
              nodeLeaveTimeoutSeconds:
                description: 'NodeLeaveTimeoutSeconds limits the wait for a terminated
                  instance''s Node to go. The rotation then goes on. Default: 120.'
                type: integer
              paused:
                description: Paused holds the next batch before predrain_script. One
                  that is past that point goes on to its end.
                type: boolean
              planFor:
                description: |-
                  PlanFor names a group in place of asgName. Nothing is changed, and status.plan says what would be.
                  It is no flag beside asgName, because upgrade-manager would ignore that and rotate the group.
                type: string
              postDrain:
                description: PostDrain runs after a node is drained.
                properties:
                  postWaitScript:
                    description: PostWaitScript runs after the pause.
                    type: string
                  script:
                    description: Script runs first.
                    type: string
                  waitSeconds:
                    description: WaitSeconds is the pause after it. The longer of
                      this and postDrainDelaySeconds holds.
                    format: int64
                    type: integer
                type: object
              postDrainDelaySeconds:
                description: PostDrainDelaySeconds is the pause between a node's drain
                  and its termination.
                type: integer
              postTerminate:
                description: PostTerminate runs after the call that terminates an
                  instance.
                properties:
                  script:
                    description: Script is text for /bin/sh. It gets ASG_NAME, INSTANCE_ID,
                      INSTANCE_NAME and DAVIT_CLUSTER.
                    type: string
                type: object
              preDrain:
                description: PreDrain runs before a node is cordoned.
                properties:
                  script:
                    description: Script is text for /bin/sh. It gets ASG_NAME, INSTANCE_ID,
                      INSTANCE_NAME and DAVIT_CLUSTER.
                    type: string
                type: object
              readinessGates:
                description: ReadinessGates are labels that a current node needs to
                  count as ready.
                items:
                  description: A ReadinessGate is a set of labels.
                  properties:
                    matchLabels:
                      additionalProperties:
                        type: string
                      description: MatchLabels must all be on the Node. An empty value
                        is also met by a missing label.
                      type: object
                  type: object
                type: array
              replacementTimeoutSeconds:
                description: 'ReplacementTimeoutSeconds limits each wait for the group
                  to be at capacity. Default: 900.'
                type: integer
              scriptTimeoutSeconds:
                description: 'ScriptTimeoutSeconds limits each run of a script. Default:
                  600.'
                type: integer
              softTaint:
                description: 'SoftTaint gives every stale node a PreferNoSchedule
                  taint, so that evicted pods move once. Default: true.'
                type: boolean
              strategy:
                description: Strategy says how batches are chosen and replaced.
                properties:
                  drainTimeout:
                    description: 'DrainTimeout limits one node''s drain, in seconds.
                      0 and -1 mean no limit. Default: the operator''s --drain-timeout.'
                    type: integer
                  maxUnavailable:
                    anyOf:
                    - type: integer
                    - type: string
                    description: 'MaxUnavailable is the size of a batch: a number,
                      or a percentage of the group, rounded up. Default: 1.'
                    x-kubernetes-int-or-string: true
                  mode:
                    description: 'Mode is lazy, or eager to drain a node only once
                      its replacement is ready. Default: lazy.'
                    type: string
                  type:
                    description: 'Type is randomUpdate, or uniformAcrossAzUpdate to
                      take from the zone with the most stale nodes. Default: randomUpdate.'
                    type: string
                type: object
              ttlSecondsAfterFinished:
                description: 'TTLSecondsAfterFinished has the object deleted that
                  long after either ending, but no sooner than 3 s. Default: never.'
                type: integer
              waitForInstances:
                description: WaitForInstances starts no further batch while a davit
                  Instance on the cluster that was ready at the start is not.
                type: boolean
            type: object
          status:
            description: RollingUpgradeStatus is how far a rotation has come.
            properties:
              batch:
                description: Batch has the nodes of the batch under way, or of the
                  one that failed. A successor goes on from their steps.
                items:
                  description: A Member is a node of a batch.
                  properties:
                    blocked:
                      description: Blocked lists the first 5 pods that hold its drain
                        up. Only 50 members of a batch have this and a message.
                      items:
                        description: A BlockedPod is a pod that does not leave its
                          node.
                        properties:
                          budgets:
                            description: Budgets name the PodDisruptionBudgets that
                              hold it, if any do.
                            items:
                              type: string
                            type: array
                          node:
                            description: Node is where it runs.
                            type: string
                          pod:
                            description: Pod is its namespace and name.
                            type: string
                          why:
                            description: Why is the cause, in words.
                            type: string
                        type: object
                      type: array
                    drained:
                      description: Drained is the UID of the Node that was drained.
                        One that registers anew is drained again.
                      type: string
                    instanceID:
                      description: InstanceID is the instance's id.
                      type: string
                    message:
                      description: Message says what the step waits for, or why it
                        failed.
                      type: string
                    nodeName:
                      description: NodeName is empty for an instance that has no Node.
                      type: string
                    since:
                      description: Since is when the step began.
                      format: date-time
                      type: string
                    step:
                      description: Step is written before it is taken.
                      type: string
                    why:
                      description: Why says what makes it stale.
                      type: string
                    zone:
                      description: Zone is its availability zone.
                      type: string
                  type: object
                type: array
              completePercentage:
                description: CompletePercentage is their ratio, such as 67%.
                type: string
              conditions:
                description: Conditions are Ready, Reconciling, Stalled and, at either
                  ending, Complete.
                items:
                  description: 'A Condition is Kubernetes'' own, with no field required:
                    upgrade-manager wrote only the first two.'
                  properties:
                    lastTransitionTime:
                      description: LastTransitionTime is when its status changed.
                      format: date-time
                      type: string
                    message:
                      description: Message is for people.
                      type: string
                    observedGeneration:
                      description: ObservedGeneration is the generation that it describes.
                      format: int64
                      type: integer
                    reason:
                      description: Reason is one word, for programs.
                      type: string
                    status:
                      description: Status is True or False.
                      type: string
                    type:
                      description: Type names it.
                      type: string
                  type: object
                type: array
              currentStatus:
                description: CurrentStatus is the phase. Clearing it starts a rotation
                  that has ended anew.
                type: string
              endTime:
                description: EndTime is when it completed or failed, in RFC 3339.
                type: string
              journal:
                description: Journal is what else a successor needs.
                properties:
                  batchSince:
                    description: BatchSince is when the last of them began.
                    format: date-time
                    type: string
                  batches:
                    description: Batches counts the batches that have begun.
                    type: integer
                  cluster:
                    description: Cluster is spec.cluster as it was at the start.
                    type: string
                  failure:
                    description: Failure is why the rotation is about to end in error.
                      It is stored before any cordon is lifted.
                    properties:
                      message:
                        description: Message is for people.
                        type: string
                      reason:
                        description: Reason is one word, for programs.
                        type: string
                    type: object
                  group:
                    description: Group is the group's name as AWS spells it.
                    type: string
                  instancesNoted:
                    description: InstancesNoted tells an empty readyInstances from
                      one that has not been taken.
                    type: boolean
                  joined:
                    description: Joined means that a member of the group has been
                      seen as a Node of that cluster.
                    type: boolean
                  old:
                    description: Old lists the instances that were stale when that
                      was first seen. Any other stale one is a replacement.
                    items:
                      type: string
                    type: array
                  readyInstances:
                    description: ReadyInstances are the namespaces and names of the
                      davit Instances that waitForInstances holds to.
                    items:
                      type: string
                    type: array
                  staleReplacements:
                    description: StaleReplacements counts the replacements that have
                      had to be replaced since.
                    type: integer
                  target:
                    description: Target is what the group launches, as last seen between
                      two batches.
                    type: string
                  terminated:
                    description: Terminated is lastTerminationTime, exactly.
                    format: date-time
                    type: string
                  waitingSince:
                    description: WaitingSince is when the present wait for capacity
                      began.
                    format: date-time
                    type: string
                  warmPool:
                    description: WarmPool is the size that the warm pool had then.
                      So many replacements may well be stale.
                    type: integer
                type: object
              lastBatchNodes:
                description: LastBatchNodes are the keys of nodeInProcessing.
                items:
                  type: string
                type: array
              lastDrainTime:
                description: LastDrainTime is when the last drain ended.
                format: date-time
                type: string
              lastTerminationTime:
                description: LastTerminationTime is the time of the last call that
                  terminated instances.
                format: date-time
                type: string
              nodeInProcessing:
                additionalProperties:
                  description: NodeInProcessing is a Member as upgrade-manager showed
                    it.
                  properties:
                    nodeName:
                      description: NodeName is the Node's name, or else the instance's
                        id.
                      type: string
                    stepEndTime:
                      description: StepEndTime is when the step before ended.
                      format: date-time
                      type: string
                    stepName:
                      description: StepName is its step.
                      type: string
                    stepStartTime:
                      description: StepStartTime is when its step began.
                      format: date-time
                      type: string
                    upgradeStartTime:
                      description: UpgradeStartTime is when its batch began.
                      format: date-time
                      type: string
                  type: object
                description: NodeInProcessing has the nodes under way, by name.
                type: object
              nodesProcessed:
                description: NodesProcessed is that, less what is stale.
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation that the conditions
                  describe.
                format: int64
                type: integer
              plan:
                description: Plan is the answer to planFor.
                properties:
                  batches:
                    description: Batches hold the stale nodes, in the order of their
                      turns.
                    items:
                      description: A PlannedBatch is the nodes that would go together.
                      properties:
                        nodes:
                          description: Nodes are its members.
                          items:
                            description: A StaleNode is an instance that has to be
                              replaced.
                            properties:
                              instanceID:
                                description: InstanceID is the instance's id.
                                type: string
                              nodeName:
                                description: NodeName is empty for an instance that
                                  has no Node.
                                type: string
                              why:
                                description: Why says what makes it stale.
                                type: string
                              zone:
                                description: Zone is its availability zone.
                                type: string
                            type: object
                          type: array
                      type: object
                    type: array
                  blocked:
                    description: Blocked lists the first 200 pods on those nodes whose
                      budgets allow no eviction at present.
                    items:
                      description: A BlockedPod is a pod that does not leave its node.
                      properties:
                        budgets:
                          description: Budgets name the PodDisruptionBudgets that
                            hold it, if any do.
                          items:
                            type: string
                          type: array
                        node:
                          description: Node is where it runs.
                          type: string
                        pod:
                          description: Pod is its namespace and name.
                          type: string
                        why:
                          description: Why is the cause, in words.
                          type: string
                      type: object
                    type: array
                  group:
                    description: Group is the group's name as AWS spells it.
                    type: string
                  instances:
                    description: Instances counts the group's instances.
                    type: integer
                  mode:
                    description: Mode is lazy or eager.
                    type: string
                  target:
                    description: Target is what the group launches.
                    type: string
                  warnings:
                    description: Warnings tell of what would hold the rotation up,
                      or hurt.
                    items:
                      type: string
                    type: array
                type: object
              replaced:
                description: Replaced lists the last 200 nodes of earlier batches.
                items:
                  description: A StaleNode is an instance that has to be replaced.
                  properties:
                    instanceID:
                      description: InstanceID is the instance's id.
                      type: string
                    nodeName:
                      description: NodeName is empty for an instance that has no Node.
                      type: string
                    why:
                      description: Why says what makes it stale.
                      type: string
                    zone:
                      description: Zone is its availability zone.
                      type: string
                  type: object
                type: array
              standby:
                description: Standby lists the instances that are in Standby for a
                  rotation, or about to be. After a failure, they stay there.
                items:
                  type: string
                type: array
              startTime:
                description: StartTime is when it began to run, in RFC 3339.
                type: string
              statistics:
                description: Statistics sum up the time in each step.
                items:
                  description: A Statistic is the time that nodes have spent in one
                    step.
                  properties:
                    durationCount:
                      description: DurationCount is the number of nodes.
                      format: int32
                      type: integer
                    durationSum:
                      description: DurationSum is the time, summed over the nodes.
                      type: string
                    stepName:
                      description: StepName is a step, or total.
                      type: string
                  type: object
                type: array
              totalNodes:
                description: TotalNodes is the group's desired capacity.
                type: integer
              totalProcessingTime:
                description: TotalProcessingTime is the time between the two, such
                  as 7m31s.
                type: string
              waiting:
                description: Waiting lists the first 200 stale nodes that have yet
                  to have their turn.
                items:
                  description: A StaleNode is an instance that has to be replaced.
                  properties:
                    instanceID:
                      description: InstanceID is the instance's id.
                      type: string
                    nodeName:
                      description: NodeName is empty for an instance that has no Node.
                      type: string
                    why:
                      description: Why says what makes it stale.
                      type: string
                    zone:
                      description: Zone is its availability zone.
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
