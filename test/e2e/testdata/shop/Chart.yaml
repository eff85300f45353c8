apiVersion: v2
name: shop
version: 1.0.0
description: Has a hook of each sort at every event, and random passwords.
