apiVersion: v2
name: apache-crds
description: The CRDs of spark.apache.org
type: application
version: 0.1.0
