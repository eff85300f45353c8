# A web server behind a Service, and a Job that calls it. There are no workflows, so davit derives them.
tosca_definitions_version: alien_dsl_2_0_0
metadata: {template_name: notes, template_version: 1.0.0}
imports:
  - <yorc-kubernetes-types.yml>

topology_template:
  inputs:
    image: {type: string, default: "nginx:1.27"}

  node_templates:
    Web:
      type: yorc.nodes.kubernetes.api.types.DeploymentResource
      properties:
        resource_spec:
          concat:
            - |
              metadata: {name: web}
              spec:
                template:
                  metadata: {labels: {app: web}}
                  spec:
                    containers:
                      - name: web
            - "          image: "
            - get_input: image
    Web_Service:
      type: yorc.nodes.kubernetes.api.types.ServiceResource
      properties:
        resource_spec: |
          metadata: {name: web}
          spec: {type: NodePort, selector: {app: web}, ports: [{port: 80}]}
      requirements:
        - dependency: Web
    Check:
      type: yorc.nodes.kubernetes.api.types.JobResource
      properties:
        service_dependency_lookups: WEB:web
        resource_spec: |
          metadata: {generateName: check-}
          spec:
            template:
              spec:
                containers:
                  - {name: check, image: "busybox:1.37", args: [wget, -qO-, "http://${WEB}"]}

  outputs:
    url: {value: {get_attribute: [Web_Service, k8s_service_url]}}
