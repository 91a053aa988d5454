apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: haulsight
resources:
  - namespace.yaml
  - migrate.yaml
  - gateway.yaml
  - worker.yaml
  - triton.yaml
  - network.yaml
configMapGenerator:
  - name: haulsight
    literals:
      - HAULSIGHT_TRITON_URL=triton:8001
      - HAULSIGHT_TIME_ZONE=UTC
      # Twice a worker's cores, since its threads mostly wait for Triton.
      - HAULSIGHT_THREADS=4
patches:
  - path: hardened.yaml
    target: { kind: Deployment|Job }
