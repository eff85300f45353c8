apiVersion: v2
name: site
version: 1.0.0
description: Ten small services, for the benchmark of a lost cluster
