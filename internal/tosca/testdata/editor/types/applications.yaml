tosca_definitions_version: alien_dsl_2_0_0
metadata: {template_name: example.applications, template_version: 1.0.0}
imports:
  - docker-types:3.0.0

node_types:
  example.Store:
    derived_from: tosca.nodes.Container.Application.DockerContainer
    capabilities:
      database_endpoint_for_clients:
        type: tosca.capabilities.Endpoint.Database
        properties: {port: 5432}
    interfaces:
      Standard:
        create:
          implementation: {file: postgres:17, type: tosca.artifacts.Deployment.Image.Container.Docker}
  example.Client:
    derived_from: tosca.nodes.Container.Application.DockerContainer
    requirements:
      - server: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.ConnectsTo}
    interfaces:
      Standard:
        create:
          inputs:
            ENV_SERVER: {concat: [get_attribute: [TARGET, server, ip_address], ":", get_attribute: [TARGET, server, port]]}
            IGNORED: x
          implementation: {file: busybox:1.37, type: tosca.artifacts.Deployment.Image.Container.Docker}
  example.Site:
    derived_from: example.Client
    capabilities:
      http:
        type: tosca.capabilities.Endpoint
        properties: {port: 80, protocol: http}
