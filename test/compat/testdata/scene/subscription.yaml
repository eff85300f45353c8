apiVersion: davit.io/v1alpha1
kind: Subscription
metadata: {name: news}
spec: {instance: watched, url: "${receiver}", minInterval: 1s}
