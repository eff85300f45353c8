replicaCount: 2

image:
  repository: nginx
  tag: "1.27"

migration:
  # How long the migration takes.
  seconds: 1
