# One node of each resource type. There are no workflows, so all are derived.
tosca_definitions_version: alien_dsl_2_0_0
metadata: {template_name: shop, template_version: 1.0.0}
imports:
  - <yorc-kubernetes-types.yml>

topology_template:
  inputs:
    greeting: {type: string, default: hello}

  node_templates:
    Database:
      type: yorc.nodes.kubernetes.api.types.StatefulSetResource
      properties:
        volumeDeletable: true
        resource_spec: |
          {"apiVersion": "apps/v1beta1", "kind": "StatefulSet", "metadata": {"name": "db"},
           "spec": {"serviceName": "db",
            "template": {"metadata": {"labels": {"app": "db"}},
             "spec": {"containers": [{"name": "db", "image": "postgres:17", "volumeMounts": [{"name": "data", "mountPath": "/data"}]}]}},
            "volumeClaimTemplates": [{"metadata": {"name": "data"},
             "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": 1000000000}}}}]}}
    Database_Service:
      type: yorc.nodes.kubernetes.api.types.ServiceResource
      properties:
        resource_spec: |
          {"metadata": {"name": "db"}, "spec": {"selector": {"app": "db"}, "ports": [{"port": 5432}]}}
      requirements:
        - dependency: Database
    Uploads_PVC:
      type: yorc.nodes.kubernetes.api.types.SimpleResource
      properties:
        resource_type: pvc
        resource_spec: |
          {"metadata": {"name": "uploads"}, "spec": {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}}
    Settings:
      type: yorc.nodes.kubernetes.api.types.SimpleResource
      properties:
        resource_spec:
          concat: ['{"kind": "ConfigMap", "metadata": {"name": "settings"}, "data": {"greeting": "', get_input: greeting, '"}}']
    Web:
      type: yorc.nodes.kubernetes.api.types.DeploymentResource
      properties:
        service_dependency_lookups: SERVICE_IP_LOOKUP0:db,SERVICE_IP_LOOKUP1:unused
        resource_spec: |
          {"apiVersion": "extensions/v1beta1", "kind": "Deployment", "metadata": {"name": "web"},
           "spec": {"replicas": 2,
            "template": {"metadata": {"labels": {"app": "web"}},
             "spec": {"volumes": [{"name": "uploads", "persistentVolumeClaim": {"claimName": "uploads"}}],
              "containers": [{"name": "web", "image": "nginx:1.27",
               "resources": {"requests": {"cpu": 0.1, "memory": 128000000}},
               "envFrom": [{"configMapRef": {"name": "settings"}}],
               "env": [{"name": "DB", "value": "${SERVICE_IP_LOOKUP0}:5432"}, {"name": "KEPT", "value": "${HOME}"}]}]}}}}
      capabilities:
        scalable:
          properties: {min_instances: 1, max_instances: 5}
      requirements:
        - dependency: Uploads_PVC
        - dependsOnSettingsFeature: {type_requirement: dependency, node: Settings, capability: tosca.capabilities.Node}
    Web_Service:
      type: yorc.nodes.kubernetes.api.types.ServiceResource
      properties:
        context_path: /shop
        resource_spec: |
          metadata: {name: web}
          spec:
            type: NodePort
            selector: {app: web}
            ports: [{port: 80}]
      requirements:
        - dependency: Web
    Web_Ingress:
      type: yorc.nodes.kubernetes.api.types.SimpleResource
      properties:
        resource_type: ing
        resource_spec: |
          {"apiVersion": "extensions/v1beta1", "kind": "Ingress", "metadata": {"name": "web"},
           "spec": {"rules": [{"host": "shop.example", "http": {"paths": [{"path": "/", "backend": {"serviceName": "web", "servicePort": 80}}]}}]}}
      requirements:
        - dependency: Web_Service
    Migrate:
      type: yorc.nodes.kubernetes.api.types.JobResource
      properties:
        service_dependency_lookups: DB:db
        resource_spec: |
          {"metadata": {"name": "migrate"},
           "spec": {"template": {"spec": {"containers": [{"name": "migrate", "image": "busybox:1.37", "args": ["echo", "${DB}"]}]}}}}

  outputs:
    url: {value: {get_attribute: [Web_Service, node_url]}}
    database: {value: {concat: [get_attribute: [Database_Service, ip_address], ":", get_attribute: [Database_Service, cluster_endpoint, port]]}}
    replicas: {value: {get_attribute: [Web, replicas]}}
