apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sparkclusters.spark.apache.org
spec:
  group: spark.apache.org
  scope: Namespaced
  names:
    kind: SparkCluster
    listKind: SparkClusterList
    plural: sparkclusters
    singular: sparkcluster
    shortNames: [sparkcluster]
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns: &columns
        - {name: Current State, type: string, jsonPath: .status.currentState.currentStateSummary}
        - {name: Workers, type: integer, jsonPath: .status.readyWorkers}
        - {name: Reason, type: string, jsonPath: .status.reason}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Message, type: string, jsonPath: .status.currentState.message, priority: 1}
      schema: &schema
        openAPIV3Schema:
          description: A standalone Spark master with its workers, which the operator keeps as the spec asks.
          type: object
          properties:
            spec:
              description: What to run. Edits apply at once, and restart the pods whose template they change.
              type: object
              required: [clusterTolerations, runtimeVersions]
              properties:
                runtimeVersions:
                  description: The versions that the image holds.
                  type: object
                  required: [sparkVersion]
                  properties:
                    sparkVersion:
                      description: Any text. It replaces the SPARK_VERSION placeholder in the image's name, and labels the objects.
                      type: string
                    scalaVersion: &no-effect
                      description: Accepted, and has no effect.
                      type: string
                    jdkVersion: *no-effect
                suspend:
                  description: While true, the cluster has no master and no workers. Its Services stay.
                  type: boolean
                sparkConf:
                  description: Spark properties for master and workers. spark.kubernetes.container.image names their image.
                  type: object
                  additionalProperties: {type: string}
                clusterTolerations:
                  description: The size of the cluster.
                  type: object
                  required: [instanceConfig]
                  properties:
                    instanceConfig:
                      description: Numbers of workers.
                      type: object
                      required: [initWorkers, maxWorkers, minWorkers]
                      properties:
                        initWorkers:
                          description: How many are started. Without an autoscaler, how many are kept.
                          type: integer
                        minWorkers:
                          description: How many must be ready for the cluster to be healthy. From 1, there is a disruption budget.
                          type: integer
                        maxWorkers:
                          description: If it is above minWorkers, an autoscaler moves between the two.
                          type: integer
                masterSpec:
                  description: The base of the master's objects. Spark's container is the one named master.
                  type: object
                  properties:
                    statefulSetMetadata: &metadata
                      description: The object's labels and annotations.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    statefulSetSpec: &spec
                      description: The spec to build on.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    serviceMetadata: *metadata
                    serviceSpec: *spec
                workerSpec:
                  description: The base of the workers' objects. Spark's container is the one named worker.
                  type: object
                  properties:
                    statefulSetMetadata: *metadata
                    statefulSetSpec: *spec
                    serviceMetadata: *metadata
                    serviceSpec: *spec
                    horizontalPodAutoscalerSpec:
                      description: Metrics and behaviour of autoscaling/v2, in place of the defaults.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
            status:
              description: How the cluster is, and has been.
              type: object
              properties:
                observedGeneration:
                  description: The metadata.generation that this status takes into account.
                  type: integer
                reason:
                  description: One word for what is wrong or missing.
                  type: string
                readyWorkers:
                  description: The number of workers that are ready.
                  type: integer
                conditions:
                  description: Ready; and Waiting while something is in the way.
                  type: array
                  items:
                    type: object
                    required: [type, status]
                    properties:
                      type: {description: The condition's name., type: string}
                      status: {description: True or False., type: string}
                      reason: {description: One word for why., type: string}
                      message: {description: A sentence for people., type: string}
                      lastTransitionTime: {description: When the status last changed., type: string}
                currentState: &state
                  description: A state that the cluster entered.
                  type: object
                  properties:
                    currentStateSummary:
                      description: The state's name.
                      type: string
                      enum: [Submitted, SchedulingFailure, RunningHealthy, Suspended, Failed, ResourceReleased]
                    suspendReason:
                      description: In Suspended, whether spec.suspend or Kueue is the cause.
                      type: string
                      enum: [SpecSuspend, KueueEviction]
                    lastTransitionTime: {description: When it was entered., type: string}
                    reason: {description: One word for why., type: string}
                    message: {description: A sentence for people., type: string}
                stateTransitionHistory: &history
                  description: States by rising number. A long history loses its oldest.
                  type: object
                  additionalProperties: *state
                currentAttemptSummary: &attempt
                  description: Kept for the tools that read it. A cluster has one attempt.
                  type: object
                  properties:
                    attemptInfo:
                      description: The counters.
                      type: object
                      properties:
                        id: {description: Always 0., type: integer}
                        restartCounter: {description: Always 0., type: integer}
                    stateTransitionHistory: *history
                previousAttemptSummary: *attempt
    - name: v1beta1
      served: true
      storage: false
      subresources:
        status: {}
      additionalPrinterColumns: *columns
      schema: *schema
