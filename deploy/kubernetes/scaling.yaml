# Needs KEDA, which adds workers as the group's lag grows.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: upstander-worker
spec:
  scaleTargetRef: { name: upstander-worker }
  minReplicaCount: 1
  maxReplicaCount: 6  # a worker beyond the number of partitions would idle
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: UPSTANDER_KAFKA
        topic: posts
        consumerGroup: upstander
        offsetResetPolicy: earliest
        lagThreshold: "200"  # records a worker; a record holds up to 500 posts
