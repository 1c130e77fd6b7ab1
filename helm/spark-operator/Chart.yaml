apiVersion: v2
name: spark-operator
description: A Kubernetes operator for Apache Spark
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [spark, operator]
