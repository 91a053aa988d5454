apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../base]
images:
  # Set newName to where you pushed the image that the Dockerfile builds.
  - { name: haulsight, newName: haulsight, newTag: 0.1.0 }
