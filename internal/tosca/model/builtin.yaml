# The types that every topology can use without an import.
# They have no operations: what each one does on Kubernetes is in package lower.

artifact_types:
  tosca.artifacts.Root: {}
  tosca.artifacts.File: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.Deployment: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.Deployment.Image: {derived_from: tosca.artifacts.Deployment}
  tosca.artifacts.Deployment.Image.Container.Docker: {derived_from: tosca.artifacts.Deployment.Image}
  tosca.artifacts.Deployment.Image.Container.Docker.Kubernetes: {derived_from: tosca.artifacts.Deployment.Image.Container.Docker}
  yorc.artifacts.Deployment.Kubernetes: {derived_from: tosca.artifacts.Deployment}

capability_types:
  tosca.capabilities.Root: {}
  tosca.capabilities.Node: {derived_from: tosca.capabilities.Root}
  tosca.capabilities.Attachment: {derived_from: tosca.capabilities.Root}
  tosca.capabilities.Container: {derived_from: tosca.capabilities.Root}
  tosca.capabilities.Container.Docker: {derived_from: tosca.capabilities.Container}
  tosca.capabilities.Scalable: &counted
    derived_from: tosca.capabilities.Root
    properties: {min_instances: {default: 1}, max_instances: {default: 1}, default_instances: {default: 1}}
  org.alien4cloud.capabilities.ClusterController: *counted
  tosca.capabilities.Endpoint:
    derived_from: tosca.capabilities.Root
    properties:
      port:
      port_name:
      url_path:
      protocol: {default: tcp}
      secure: {default: false}
      network_name: {default: PRIVATE}
      initiator: {default: source}
    attributes: {ip_address: }
  tosca.capabilities.Endpoint.Public: {derived_from: tosca.capabilities.Endpoint}
  tosca.capabilities.Endpoint.Admin: {derived_from: tosca.capabilities.Endpoint}
  tosca.capabilities.Endpoint.Database: {derived_from: tosca.capabilities.Endpoint}
  org.alien4cloud.capabilities.DockerVolumeAttachment: {derived_from: tosca.capabilities.Attachment}
  org.alien4cloud.extended.container.capabilities.ApplicationHost: {derived_from: tosca.capabilities.Container}
  yorc.capabilities.DockerVolume:
    derived_from: tosca.capabilities.Root
    properties: {mount_path: }
  yorc.capabilities.KubernetesVolume:
    derived_from: yorc.capabilities.DockerVolume
    properties: {sub_path: , read_only: }

relationship_types:
  tosca.relationships.Root: {}
  tosca.relationships.DependsOn: {derived_from: tosca.relationships.Root}
  tosca.relationships.HostedOn: {derived_from: tosca.relationships.Root}
  tosca.relationships.ConnectsTo: {derived_from: tosca.relationships.Root}
  tosca.relationships.RoutesTo: {derived_from: tosca.relationships.ConnectsTo}
  tosca.relationships.AttachesTo: {derived_from: tosca.relationships.Root}
  tosca.relationships.AttachTo: {derived_from: tosca.relationships.Root}
  yorc.relationships.MountDockerVolume: {derived_from: tosca.relationships.Root}
  org.alien4cloud.extended.container.relationships.HostedOnContainerRuntime: {derived_from: tosca.relationships.HostedOn}
  org.alien4cloud.relationships.MountDockerVolume:
    derived_from: tosca.relationships.AttachTo
    properties: {container_path: , container_subPath: , readonly: {default: false}}

node_types:
  tosca.nodes.Root:
    attributes: {tosca_id: , tosca_name: , state: }
    capabilities: {feature: tosca.capabilities.Node}
    requirements:
      - dependency: {capability: tosca.capabilities.Node, relationship: tosca.relationships.DependsOn, occurrences: [0, UNBOUNDED]}

  # Known, so that they are refused for what they are.
  tosca.nodes.Compute: &plain {derived_from: tosca.nodes.Root}
  tosca.nodes.Network: *plain
  tosca.nodes.BlockStorage: *plain
  tosca.nodes.ObjectStorage: *plain
  tosca.nodes.LoadBalancer: *plain
  tosca.nodes.SoftwareComponent: *plain
  tosca.nodes.WebServer: *plain
  tosca.nodes.WebApplication: *plain
  tosca.nodes.DBMS: *plain
  tosca.nodes.Database: *plain
  tosca.nodes.Container.Runtime: *plain
  tosca.nodes.Container.Application: *plain
  org.alien4cloud.nodes.Job: *plain
  org.alien4cloud.kubernetes.api.types.ConfigMapFactory: *plain
  org.alien4cloud.kubernetes.api.types.SecretFactory: *plain
  org.alien4cloud.kubernetes.api.types.EndpointResource: *plain
  org.alien4cloud.kubernetes.api.types.nodes.KubeCluster: *plain
  org.alien4cloud.nodes.DockerArtifactVolume: *plain
  tosca.nodes.Container.Application.ConfigurableDockerContainer: *plain

  # The resource form.
  org.alien4cloud.kubernetes.api.types.BaseResource:
    derived_from: tosca.nodes.Root
    properties: {resource_spec: , namespace: , kube_config: }
  org.alien4cloud.kubernetes.api.types.BaseJobResource:
    derived_from: org.alien4cloud.nodes.Job
    properties: {resource_spec: , namespace: , kube_config: }
  org.alien4cloud.kubernetes.api.types.DeploymentResource:
    derived_from: org.alien4cloud.kubernetes.api.types.BaseResource
    properties: {resource_id: , service_dependency_lookups: }
    capabilities: {scalable: org.alien4cloud.capabilities.ClusterController}
  org.alien4cloud.kubernetes.api.types.StatefulSetResource:
    derived_from: org.alien4cloud.kubernetes.api.types.BaseResource
    properties: {resource_id: , service_dependency_lookups: , volumeDeletable: }
    capabilities: {scalable: org.alien4cloud.capabilities.ClusterController}
  org.alien4cloud.kubernetes.api.types.ServiceResource:
    derived_from: org.alien4cloud.kubernetes.api.types.BaseResource
    properties: {service_name: , node_address: , context_path: , cluster_url: }
    capabilities: {cluster_endpoint: tosca.capabilities.Endpoint}
  org.alien4cloud.kubernetes.api.types.JobResource:
    derived_from: org.alien4cloud.kubernetes.api.types.BaseJobResource
    properties: {service_dependency_lookups: }
  org.alien4cloud.kubernetes.api.types.SimpleResource:
    derived_from: org.alien4cloud.kubernetes.api.types.BaseResource
    properties: {resource_type: , resource_id: , json_path_expr: , json_path_value: }
  yorc.nodes.kubernetes.api.types.DeploymentResource: {derived_from: org.alien4cloud.kubernetes.api.types.DeploymentResource}
  yorc.nodes.kubernetes.api.types.StatefulSetResource: {derived_from: org.alien4cloud.kubernetes.api.types.StatefulSetResource}
  yorc.nodes.kubernetes.api.types.ServiceResource: {derived_from: org.alien4cloud.kubernetes.api.types.ServiceResource}
  yorc.nodes.kubernetes.api.types.JobResource: {derived_from: org.alien4cloud.kubernetes.api.types.JobResource}
  yorc.nodes.kubernetes.api.types.SimpleResource: {derived_from: org.alien4cloud.kubernetes.api.types.SimpleResource}

  # The legacy form.
  yorc.nodes.DockerContainer:
    derived_from: tosca.nodes.Root
    properties: {cpu_share: , mem_share: , mem_limit: , imagePullPolicy: , docker_options: , docker_ports: , docker_run_cmd: }
    requirements:
      - use_volume: {capability: yorc.capabilities.DockerVolume, relationship: yorc.relationships.MountDockerVolume, occurrences: [0, UNBOUNDED]}
  yorc.nodes.DockerVolume:
    derived_from: tosca.nodes.Root
    capabilities: {mount: yorc.capabilities.DockerVolume}
  yorc.nodes.KubernetesVolume:
    derived_from: yorc.nodes.DockerVolume
    properties: {name: }
    capabilities: {mount: yorc.capabilities.KubernetesVolume}
  yorc.nodes.KubernetesVolume.EmptyDir:
    derived_from: yorc.nodes.KubernetesVolume
    properties: {volume_type: {default: emptyDir}, medium: }

  # The editor form.
  org.alien4cloud.extended.container.types.ContainerDeploymentUnit:
    derived_from: tosca.nodes.Root
    capabilities: {host: tosca.capabilities.Container.Docker, scalable: tosca.capabilities.Scalable}
  org.alien4cloud.extended.container.types.ContainerJobUnit:
    derived_from: tosca.nodes.Root
    capabilities: {host: tosca.capabilities.Container.Docker}
  org.alien4cloud.extended.container.types.ContainerRuntime:
    derived_from: tosca.nodes.Root
    capabilities: {host: org.alien4cloud.extended.container.capabilities.ApplicationHost}
    requirements:
      - &unit {host: {capability: tosca.capabilities.Container.Docker, relationship: tosca.relationships.HostedOn, occurrences: [0, 1]}}
  tosca.nodes.Container.Application.DockerContainer:
    derived_from: tosca.nodes.Container.Application
    properties:
      cpu_share: {default: 1.0}
      cpu_share_limit:
      mem_share: {default: 128 MB}
      mem_share_limit:
      disk_share:
      docker_options:
      docker_env_vars:
      docker_run_cmd:
      docker_run_args:
      docker_bash_cmd: {default: [/bin/bash, -c]}
    capabilities: {attach: org.alien4cloud.capabilities.DockerVolumeAttachment, scalable: tosca.capabilities.Scalable}
    requirements:
      - host:
          capability: org.alien4cloud.extended.container.capabilities.ApplicationHost
          relationship: org.alien4cloud.extended.container.relationships.HostedOnContainerRuntime
  org.alien4cloud.nodes.DockerExtVolume:
    derived_from: tosca.nodes.BlockStorage
    properties: {size: , volume_id: , snapshot_id: }
    requirements:
      - attachment: {capability: org.alien4cloud.capabilities.DockerVolumeAttachment, relationship: org.alien4cloud.relationships.MountDockerVolume}
      - *unit
