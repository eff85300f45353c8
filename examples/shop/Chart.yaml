apiVersion: v2
name: shop
description: A web server with a generated password, a migration before each upgrade, and a test
version: 1.0.0
