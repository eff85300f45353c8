# Two containers from one private registry, one of them scalable and with a volume.
tosca_definitions_version: alien_dsl_1_4_0
imports:
  - path: types/containers.yml

topology_template:
  node_templates:
    My_Cache:
      type: example.Cache
      properties: {docker_ports: 6379, docker_run_cmd: cache  --port 6379}
    Front:
      type: example.Front
      properties: {docker_ports: '"80:8080 443"', cpu_share: 100m, mem_limit: 64Mi, imagePullPolicy: Always}
      capabilities:
        scalable:
          properties: {min_instances: 1, max_instances: 4, default_instances: 2}
      requirements:
        - cache: My_Cache
        - use_volume: Scratch
    Scratch:
      type: yorc.nodes.KubernetesVolume.EmptyDir
      properties: {name: scratch, medium: Memory}
      capabilities:
        mount:
          properties: {mount_path: /scratch, sub_path: front, read_only: true}

  outputs:
    urls: {value: {get_attribute: [Front, k8s_service_url]}}
    site: {value: {concat: [get_attribute: [Front, site, ip_address], ":", get_attribute: [Front, site, port]]}}
