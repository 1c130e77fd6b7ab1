# The schema of the fields in shared_spec.h. `./dev crds` copies it into the CRDs of both APIs.
driverPodDisruptionBudget:
  description: Protects the driver from eviction, if the operator runs with --enable-driver-pdb.
  type: boolean
queuePriority:
  description: Where the namespace has an admission queue, the higher starts first. The default is 0.
  type: integer
  format: int32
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
