# Generated from helm/spark-operator by `./dev kustomize`. Change it in an overlay.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: spark-operator
resources:
- ../../helm/spark-operator/files/crds/apache
- operator.yaml
configMapGenerator:
- name: spark-kubernetes-operator-configuration
  namespace: spark-operator
  files:
  - spark-operator.properties
