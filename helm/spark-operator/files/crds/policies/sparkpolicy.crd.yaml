apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sparkpolicies.spark.operator
spec:
  group: spark.operator
  scope: Namespaced
  names:
    kind: SparkPolicy
    listKind: SparkPolicyList
    plural: sparkpolicies
    singular: sparkpolicy
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: State, type: string, jsonPath: .status.state}
        - {name: Max Executors, type: integer, jsonPath: .spec.limits.maxExecutors}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Message, type: string, jsonPath: .status.message}
        - {name: Selector, type: string, jsonPath: .spec.selector, priority: 1}
        - {name: Images, type: string, jsonPath: .spec.limits.images, priority: 1}
      schema:
        openAPIV3Schema:
          description: Defaults, enforced properties and limits for the Spark jobs of one namespace.
          type: object
          required: [spec]
          properties:
            spec:
              description: An edit applies to what is launched from then on, and reruns nothing.
              type: object
              properties:
                # BEGIN policy spec, which `./dev crds` writes
                selector:
                  description: Which applications, schedules and Connect servers it applies to, by their labels. All if absent.
                  type: object
                  properties: &label-selector
                    matchLabels:
                      description: Each of these labels must have that value.
                      type: object
                      additionalProperties: {type: string}
                    matchExpressions:
                      description: Each of these must hold too.
                      type: array
                      items:
                        type: object
                        required: [key, operator]
                        properties:
                          key: {description: The label., type: string}
                          operator: {description: What must hold of it., type: string, enum: [In, NotIn, Exists, DoesNotExist]}
                          values: {description: For In and NotIn., type: array, items: {type: string}}
                defaults:
                  description: What applies where an application says nothing itself.
                  type: object
                  properties:
                    sparkConf:
                      description: Spark properties. The image and the service account count in Kubeflow's API too.
                      type: object
                      additionalProperties: {type: string}
                    podTemplate:
                      description: >-
                        A pod template for the driver and the executors, merged under the application's. A container without an image
                        stands for Spark's, and one with an image is a sidecar.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    driverTemplate:
                      description: The same for the driver or Connect server alone. It wins over podTemplate.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    executorTemplate:
                      description: The same for the executors alone. It wins over podTemplate.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    timeToLiveSeconds:
                      description: How long after its end an application is deleted.
                      type: integer
                      minimum: 0
                      maximum: 2147483647
                    retryPolicy:
                      description: What the cause of an attempt's ending means for the next. It comes before the restart policy.
                      type: object
                      properties:
                        disruptionRetries:
                          description: >-
                            Retries after an eviction, a preemption, a lost node or a deleted driver. They use none of the
                            restart policy's, and need no such policy.
                          type: integer
                          minimum: 0
                        finalExitCodes:
                          description: No attempt follows one whose driver exits with one of these.
                          type: array
                          items: {type: integer, minimum: 0, maximum: 255}
                        lostNodeSeconds:
                          description: >-
                            A driver whose node has been lost this long is deleted by force, which counts as a disruption. It may
                            still be running there. Without this, the operator waits for the node.
                          type: integer
                          minimum: 0
                        outOfMemory:
                          description: A retry gives more memory to the role that was killed for want of it.
                          type: object
                          required: [maxMemory]
                          properties:
                            factor:
                              description: What the pod's memory is multiplied by, each time. Above 1, and 1.5 by default.
                              type: number
                              minimum: 1
                            maxMemory:
                              description: The most that one pod is raised to, overhead included, as in 8g or 8Gi.
                              type: string
                    runLimits:
                      description: When the operator stops the driver and reports a failure.
                      type: object
                      properties:
                        deadlineSeconds:
                          description: The time for all attempts together, from the first launch. No retry follows.
                          type: integer
                          minimum: 1
                        maxExecutorFailures:
                          description: How many executors may fail in one attempt. One more fails the attempt.
                          type: integer
                          minimum: 0
                    sizing:
                      description: Measures what the job uses, and finds its memory from the past runs of the same key.
                      type: object
                      properties:
                        mode:
                          description: >-
                            Off by default. Recommend measures and reports. Auto also applies the memory, and allows one more attempt,
                            at the written size, if one that it shrank runs out of memory.
                          x-kubernetes-preserve-unknown-fields: true
                          enum: ["Off", Recommend, Auto, false]
                        key:
                          description: Runs with the same key share a history. By default it is the schedule's name, or else the application's.
                          type: string
                          maxLength: 253
                        minMemory:
                          description: The least that one pod is shrunk to, overhead included, as in 1g or 1Gi.
                          type: string
                        maxMemory:
                          description: The most that is chosen for one pod, overhead included. By default it is what the spec says.
                          type: string
                enforce:
                  description: What applies whatever an application says.
                  type: object
                  properties:
                    sparkConf:
                      description: Spark properties. They also replace the fields and the parts of pod templates that say the same.
                      type: object
                      additionalProperties: {type: string}
                limits:
                  description: An application that asks for more is refused. The limits of all policies that select it hold.
                  type: object
                  properties:
                    maxExecutors:
                      description: The most executors. It is also the maximum of a dynamic allocation that has none.
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                    maxExecutorCores:
                      description: The most that spark.executor.cores, and the CPU request of one executor pod, may be.
                      type: integer
                      minimum: 1
                      maximum: 2147483647
                    maxExecutorMemory:
                      description: The most memory of one executor pod, overhead and sidecars included, as in 32g or 32Gi.
                      type: string
                    maxDriverMemory:
                      description: The same for the driver or Connect server.
                      type: string
                    maxQueuePriority:
                      description: The highest spec.queuePriority.
                      type: integer
                      format: int32
                    images:
                      description: Every container's image must match one of these, in which * stands for any text.
                      type: array
                      minItems: 1
                      items: {type: string}
                # END policy spec
            status:
              description: Whether the operator can use the policy.
              type: object
              properties:
                # BEGIN policy status, which `./dev crds` writes
                state:
                  description: Valid or Invalid. While it is Invalid, what the policy selects waits.
                  type: string
                message:
                  description: What is wrong with the policy, or its warnings.
                  type: string
                observedGeneration:
                  description: The generation of the spec that this status is about.
                  type: integer
                conditions:
                  description: Valid, for kubectl wait.
                  type: array
                  items:
                    type: object
                    properties:
                      type: {description: Valid., type: string}
                      status: {description: True or False., type: string}
                      reason: {description: One word for why., type: string}
                      message: {description: The same as a sentence., type: string}
                      lastTransitionTime: {description: When its status last changed., type: string}
                      observedGeneration: {description: The generation that it is about., type: integer}
                # END policy status
