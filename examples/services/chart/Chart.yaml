apiVersion: v2
name: orders
description: An application that needs a database
version: 1.0.0
