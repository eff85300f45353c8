apiVersion: v2
name: route
description: An Ingress for a release of the shop
version: 1.0.0
