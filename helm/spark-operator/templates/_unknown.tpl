{{/*
The values that the chart does not know, each on a new line as a dotted path. Takes given, known and optionally prefix.
In known, a map lists the keys that may stand below it, and anything else ends the search.
*/}}
{{- define "spark-operator.unknownValues" -}}
{{- range $key, $value := .given -}}
  {{- $path := print ($.prefix | default "") $key -}}
  {{- $known := ternary (get $.known $key) (dict) (hasKey $.known $key) -}}
  {{- if and (kindIs "map" $known) (kindIs "map" $value) $value -}}
    {{- include "spark-operator.unknownValues" (dict "given" $value "known" $known "prefix" (print $path ".")) -}}
  {{- else if not (hasKey $.known $key) -}}
    {{- print "\n  " $path -}}
  {{- end -}}
{{- end -}}
{{- end -}}
