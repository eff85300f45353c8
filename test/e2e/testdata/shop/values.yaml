# Each edition has one ConfigMap of its own, and other pods.
edition: one
podAnnotations: {}
# How long the migration runs in the sandbox.
migrateFor: 0s
failVerify: false
# Leaves out what Helm cannot run: a hook with a generateName, and a Job with a TTL of 0.
helmCanRun: false
