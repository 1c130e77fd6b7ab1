apiVersion: v2
name: spark-operator
description: A Kubernetes operator for Apache Spark
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [spark, operator]
# Helm cannot template a crds/ folder, but it leaves out that of a subchart which is switched off. So each API has one.
dependencies:
  - name: apache-crds
    version: 0.1.0
    condition: apis.apache.enable
