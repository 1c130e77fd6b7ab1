# Lets `kubectl apply -k` and a Kustomize overlay use these files in place.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - sparkapplication.crd.yaml
  - scheduledsparkapplication.crd.yaml
  - sparkconnect.crd.yaml
