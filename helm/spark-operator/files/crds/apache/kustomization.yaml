# Lets the Kustomize base use these files in place.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - sparkapplication.crd.yaml
  - sparkcluster.crd.yaml
