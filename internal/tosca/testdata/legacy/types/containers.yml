tosca_definitions_version: janus_tosca_simple_yaml_1_0
imports:
  - janus-kubernetes-types: <janus-kubernetes-types.yml>

repositories:
  Private:
    url: https://registry.example
    credential: {user: reader, token: example-token}

node_types:
  example.Cache:
    derived_from: janus.nodes.DockerContainer
    interfaces:
      Standard:
        start:
          implementation: {file: registry.example/cache:1, repository: Private, type: tosca.artifacts.Deployment.Image.Container.Docker.Kubernetes}
  example.Front:
    derived_from: yorc.nodes.DockerContainer
    capabilities:
      scalable: tosca.capabilities.Scalable
      site:
        type: tosca.capabilities.Endpoint.Public
        properties: {docker_bridge_port_mapping: 80}
    requirements:
      - cache: {capability: tosca.capabilities.Node, relationship: tosca.relationships.ConnectsTo}
    interfaces:
      Standard:
        start:
          inputs:
            CACHE: {concat: [get_attribute: [REQ_TARGET, cache, ip_address], ":", get_property: [REQ_TARGET, cache, docker_ports]]}
            LEVEL: {type: string, default: info}
            VERSION: 1.0
          implementation: {file: registry.example/front:1, repository: Private, type: tosca.artifacts.Deployment.Image.Container.Docker}
