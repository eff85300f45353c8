# Written workflows: an order that no requirement shows, a failure path, inline, inputs and outputs.
tosca_definitions_version: alien_dsl_2_0_0

topology_template:
  node_templates:
    Web:
      type: yorc.nodes.kubernetes.api.types.DeploymentResource
      properties:
        resource_spec: |
          metadata: {name: web}
          spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "nginx:1.27"}]}}}
    Settings:
      type: yorc.nodes.kubernetes.api.types.SimpleResource
      properties:
        resource_spec: "{kind: ConfigMap, metadata: {name: settings}}"
    Report:
      type: yorc.nodes.kubernetes.api.types.JobResource
      properties:
        resource_spec: |
          metadata: {generateName: report-}
          spec: {template: {spec: {containers: [{name: report, image: "busybox:1.37"}]}}}

  workflows:
    install:
      steps:
        settings:
          node: Settings
          activity: {delegate: install}
          on-success: [web]
        web:
          target: Web
          activities:
            - call_operation: Standard.create
            - call_operation: Standard.configure
            - set_state: started
          on_failure: [undo]
        undo:
          target: Settings
          activities: [call_operation: standard.DELETE]
          on_success: [undone]
        undone:
          target: Settings
          activities: [set_state: deleted]
    resize:
      inputs:
        count: {type: integer}
      steps:
        scale:
          target: Web
          activities:
            - call_operation:
                operation: org.alien4cloud.management.ClusterControl.scale
                inputs: {EXPECTED_INSTANCES: {get_input: count}}
      outputs:
        asked: {value: {get_input: count}}
        replicas: {get_attribute: [Web, replicas]}
    rush:
      steps:
        grow:
          activities:
            - inline: {workflow: resize, inputs: {count: 4}}
          on_success: [report]
        report:
          activities: [inline: run]
