apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [worker.yaml, scaling.yaml, console.yaml]

# Your build of deploy/Dockerfile.
images:
  - { name: upstander, newName: upstander, newTag: 0.1.0 }

# Your cluster's Kafka. The Secret `upstander` holds UPSTANDER_REDIS and any password.
configMapGenerator:
  - name: upstander
    literals:
      - UPSTANDER_KAFKA=kafka:9092
      - UPSTANDER_LOG_FORMAT=json
