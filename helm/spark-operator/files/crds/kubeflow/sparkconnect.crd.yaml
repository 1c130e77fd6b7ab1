apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sparkconnects.sparkoperator.k8s.io
  annotations:
    # The API server refuses a group under k8s.io without it.
    api-approved.kubernetes.io: https://github.com/kubeflow/spark-operator/pull/1298
spec:
  group: sparkoperator.k8s.io
  scope: Namespaced
  names:
    kind: SparkConnect
    listKind: SparkConnectList
    plural: sparkconnects
    singular: sparkconnect
    shortNames: [sparkconn]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
        - {name: Status, type: string, jsonPath: .status.state}
        - {name: PodName, type: string, jsonPath: .status.server.podName}
      schema:
        openAPIV3Schema:
          description: A Spark Connect server, which the operator keeps running behind a Service.
          type: object
          required: [metadata, spec]
          properties:
            metadata: {type: object}
            spec:
              description: The server and its executors. The server is replaced after an edit, and after a failure.
              type: object
              required: [executor, server, sparkVersion]
              properties:
                sparkVersion:
                  description: The release of Spark that the image holds.
                  type: string
                image:
                  description: The image for a role whose template names none.
                  type: string
                sparkConf:
                  description: >-
                    Spark properties. Keys for the master, images, service accounts, OAuth tokens or another
                    namespace are refused.
                  type: object
                  additionalProperties: {type: string}
                hadoopConf:
                  description: Hadoop properties. Each key gets the prefix spark.hadoop, unless it has it.
                  type: object
                  additionalProperties: {type: string}
                deps:
                  description: What the server and its executors need on their class paths. These win over sparkConf.
                  type: object
                  properties:
                    jars:
                      description: Jars, each as a path in the image or as a remote address.
                      type: array
                      items: {type: string}
                    packages:
                      description: Maven artifacts to fetch, each as group:artifact:version.
                      type: array
                      items: {type: string}
                    excludePackages:
                      description: Dependencies of those to leave out, each as group:artifact.
                      type: array
                      items: {type: string}
                    repositories:
                      description: More Maven repositories in which to look for them.
                      type: array
                      items: {type: string}
                server:
                  description: Settings for the server's pod, which is the driver.
                  type: object
                  properties:
                    cores:
                      description: Passed as spark.driver.cores. It does not size the container.
                      type: integer
                      format: int32
                      minimum: 1
                    coreRequest:
                      description: The container's CPU request, as a quantity such as 500m. It wins over the template.
                      type: string
                    coreLimit:
                      description: The container's CPU limit, as a quantity. It wins over the template.
                      type: string
                    memory:
                      description: The heap, in JVM units such as 512m. The container's memory comes from the template.
                      type: string
                    gpu: &gpu
                      description: GPUs for each pod. sparkConf must name a discovery script for the role, or a plugin.
                      type: object
                      required: [name, quantity]
                      properties:
                        name: {description: The resource in the form VENDOR/gpu such as nvidia.com/gpu., type: string}
                        quantity: {description: How many each pod gets., type: integer, format: int64, minimum: 1}
                    template:
                      description: A PodTemplateSpec to build on. The operator sets the command and its arguments.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    service:
                      description: A Service to build on. The default name is the resource's and -server.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                executor:
                  description: Settings for the executor pods.
                  type: object
                  properties:
                    instances:
                      description: How many to run.
                      type: integer
                      format: int32
                      minimum: 0
                    cores:
                      description: The cores that each uses.
                      type: integer
                      format: int32
                      minimum: 1
                    coreRequest:
                      description: The CPU request of each, as a quantity such as 500m. It wins over sparkConf.
                      type: string
                    coreLimit:
                      description: The CPU limit of each, as a quantity. It wins over sparkConf.
                      type: string
                    memory:
                      description: The heap of each, in JVM units such as 512m.
                      type: string
                    gpu: *gpu
                    template:
                      description: A PodTemplateSpec to build on.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                dynamicAllocation:
                  description: Lets Spark add and remove executors as the load changes.
                  type: object
                  properties:
                    enabled:
                      description: Turns it on. Without it, the other fields have no effect.
                      type: boolean
                    initialExecutors: {description: How many to start with., type: integer, format: int32}
                    minExecutors: {description: The fewest to keep., type: integer, format: int32}
                    maxExecutors: {description: The most to run., type: integer, format: int32}
                    shuffleTrackingEnabled:
                      description: Keeps executors whose shuffle data is still needed. The default is true.
                      type: boolean
                    shuffleTrackingTimeout:
                      description: How many milliseconds an idle executor is kept for its shuffle data.
                      type: integer
                      format: int64
            status:
              description: How the server and its executors are doing.
              type: object
              properties:
                state:
                  description: Ready while the server's pod is, and otherwise a word such as NotReady.
                  type: string
                conditions:
                  description: ServerPodReady, which follows the server's pod.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [lastTransitionTime, message, reason, status, type]
                    properties:
                      type: {description: The condition's name., type: string}
                      status: {description: Whether it holds., type: string, enum: ["True", "False", Unknown]}
                      reason: {description: One word for why., type: string}
                      message: {description: A sentence for people., type: string}
                      lastTransitionTime: {description: When the status last changed., type: string, format: date-time}
                      observedGeneration:
                        description: The metadata.generation that it takes into account.
                        type: integer
                        format: int64
                        minimum: 0
                server:
                  description: Where to find the server.
                  type: object
                  properties:
                    podName: {description: Its pod's name., type: string}
                    podIp: {description: That pod's address., type: string}
                    serviceName: {description: The Service that clients reach on port 15002., type: string}
                executors:
                  description: The number of executor pods in each phase, which is written in lower case.
                  type: object
                  additionalProperties: {type: integer}
                startTime:
                  description: When the operator first took it up.
                  type: string
                  format: date-time
                lastUpdateTime:
                  description: When this status last changed.
                  type: string
                  format: date-time
