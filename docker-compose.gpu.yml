# Added after docker-compose.yml, this moves Triton to a GPU.
services:
  triton:
    command: [tritonserver, --model-repository=/models]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]
