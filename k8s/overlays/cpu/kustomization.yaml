apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
images:
  # Set newName to where you pushed the image that the Dockerfile builds.
  - { name: haulsight, newName: haulsight, newTag: 0.1.0 }
patches:
  - target: { kind: Deployment, name: triton }
    patch: |
      - { op: add, path: /spec/template/spec/containers/0/args/-, value: --model-config-name=cpu }
      - { op: remove, path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu }
      - { op: remove, path: /spec/template/spec/tolerations }
