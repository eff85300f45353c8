# A unit with a sidecar and a volume, a runtime with no unit, and a job.
tosca_definitions_version: alien_dsl_2_0_0
imports:
  - tosca-normative-types:1.0.0-ALIEN20
  - example.applications:1.0.0

topology_template:
  node_templates:
    Store_Runtime: {type: org.alien4cloud.extended.container.types.ContainerRuntime}
    Store:
      type: example.Store
      properties: {cpu_share: 0.1, mem_share: 1 gib, mem_share_limit: 2GB}
      requirements: [host: Store_Runtime]

    Front:
      type: org.alien4cloud.extended.container.types.ContainerDeploymentUnit
      capabilities:
        scalable:
          properties: {min_instances: 1, max_instances: 3, default_instances: 2}
    Site_Runtime:
      type: org.alien4cloud.extended.container.types.ContainerRuntime
      requirements: [host: Front]
    Site:
      type: example.Site
      properties:
        cpu_share: 0.1
        docker_run_cmd: [httpd, -f]
        docker_run_args: [-p, 80]
        docker_env_vars: {MODE: production}
      requirements: [host: Site_Runtime, server: Store]
    Probe_Runtime:
      type: org.alien4cloud.extended.container.types.ContainerRuntime
      requirements: [host: Front]
    Probe:
      type: example.Client
      properties: {cpu_share: 0.1, docker_run_cmd: while wget $SERVER; do sleep 9; done}
      requirements: [host: Probe_Runtime, server: Site]
    Pages:
      type: org.alien4cloud.nodes.DockerExtVolume
      requirements:
        - attachment: {node: Site, properties: {container_path: /www, readonly: true}}
        - attachment: {node: Probe, relationship: {type: org.alien4cloud.relationships.MountDockerVolume, properties: {container_path: /out, container_subPath: probe}}}

    Backup: {type: org.alien4cloud.extended.container.types.ContainerJobUnit}
    Dump_Runtime:
      type: org.alien4cloud.extended.container.types.ContainerRuntime
      requirements: [host: Backup]
    Dump:
      type: example.Client
      properties: {cpu_share: 0.1}
      requirements: [host: Dump_Runtime, server: Store]

  outputs:
    url: {value: {get_attribute: [Site, k8s_service_url]}}
