apiVersion: v2
name: neighbour
version: 1.0.0
