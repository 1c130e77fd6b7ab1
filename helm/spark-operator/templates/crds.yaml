{{- range (include "spark-operator.crds" . | fromJson).ours }}
{{- $crd := $.Files.Get . | fromYaml }}
---
{{ omit $crd "metadata" | toYaml }}
{{- /* Deleting a CRD deletes every resource of its kind. */}}
{{ include "spark-operator.metadata" (dict "root" $ "name" $crd.metadata.name "component" "crd"
  "labels" $crd.metadata.labels "annotations" $crd.metadata.annotations
  "ownAnnotations" (dict "helm.sh/resource-policy" "keep")) }}
{{- end }}
