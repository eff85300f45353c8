components:
  responses:
    Error:
      content:
        text/plain:
          schema:
            type: string
      description: One line of text. Most failures are a 500, those for an absent
        or existing object included.
  schemas:
    ConfigResult:
      additionalProperties: false
      properties:
        config-name:
          type: string
        config-version:
          type: integer
        instance-id:
          type: string
        profile-name:
          type: string
        rb-name:
          type: string
        rb-version:
          type: string
        template-name:
          type: string
      required:
      - instance-id
      - rb-name
      - rb-version
      - profile-name
      - config-name
      - template-name
      - config-version
      type: object
    ConfigVersion:
      additionalProperties: false
      properties:
        config-name:
          type: string
        config-tag:
          type: string
        config-version:
          type: integer
        description:
          type: string
        template-name:
          type: string
        values:
          additionalProperties: {}
          type:
          - object
          - "null"
      required:
      - config-name
      - template-name
      - description
      - values
      - config-version
      - config-tag
      type: object
    ConfigVersionInput:
      properties:
        config-name:
          type: string
        config-tag:
          type: string
        config-version:
          type: integer
        description:
          type: string
        template-name:
          type: string
        values:
          additionalProperties: {}
          type:
          - object
          - "null"
      type: object
    Connection:
      additionalProperties: false
      properties:
        cloud-owner:
          type: string
        cloud-region:
          type: string
        kubeconfig:
          type: string
        other-connectivity-list:
          additionalProperties: false
          properties:
            connectivity-records:
              items:
                additionalProperties:
                  type: string
                type:
                - object
                - "null"
              type:
              - array
              - "null"
          required:
          - connectivity-records
          type: object
      required:
      - cloud-region
      - cloud-owner
      - kubeconfig
      - other-connectivity-list
      type: object
    ConnectionInput:
      properties:
        cloud-owner:
          type: string
        cloud-region:
          type: string
        kubeconfig:
          type: string
        other-connectivity-list:
          properties:
            connectivity-records:
              items:
                additionalProperties:
                  type: string
                type:
                - object
                - "null"
              type:
              - array
              - "null"
          type: object
      type: object
    CreatedWorkload:
      additionalProperties: false
      properties:
        template_response:
          items:
            $ref: '#/components/schemas/ResourceRef'
          type: array
        template_type:
          type: string
        workload_id:
          type: string
        workload_status:
          type: string
        workload_status_reason:
          oneOf:
          - $ref: '#/components/schemas/StackList'
          - type: "null"
      required:
      - template_type
      - workload_id
      - workload_status
      - workload_status_reason
      - template_response
      type: object
    Definition:
      additionalProperties: false
      properties:
        chart-name:
          type: string
        description:
          type: string
        labels:
          additionalProperties:
            type: string
          type:
          - object
          - "null"
        rb-name:
          type: string
        rb-version:
          type: string
      required:
      - rb-name
      - rb-version
      - chart-name
      - description
      - labels
      type: object
    DefinitionInput:
      properties:
        chart-name:
          type: string
        description:
          type: string
        labels:
          additionalProperties:
            type: string
          type:
          - object
          - "null"
        rb-name:
          type: string
        rb-version:
          type: string
      type: object
    DirectivesInput:
      properties:
        attributes:
          items:
            properties:
              attribute_name:
                type: string
              attribute_value:
                type: string
            type: object
          type:
          - array
          - "null"
      type: object
    DisabledResult:
      additionalProperties: false
      properties:
        config-name:
          type: string
        config-tag:
          type: string
        config-version:
          type: integer
        description:
          type: string
        instance-id:
          type: string
        profile-name:
          type: string
        rb-name:
          type: string
        rb-version:
          type: string
        template-name:
          type: string
        values:
          additionalProperties: {}
          type:
          - object
          - "null"
      required:
      - instance-id
      - rb-name
      - rb-version
      - profile-name
      - config-name
      - template-name
      - config-version
      - description
      - values
      - config-tag
      type: object
    Gvk:
      additionalProperties: false
      properties:
        Group:
          type: string
        Kind:
          type: string
        Version:
          type: string
      required:
      - Group
      - Version
      - Kind
      type: object
    GvkInput:
      properties:
        Group:
          type: string
        Kind:
          type: string
        Version:
          type: string
      type: object
    Healthcheck:
      additionalProperties: false
      properties:
        healthcheck-id:
          type: string
        instance-id:
          type: string
        status:
          type: string
        test-suite:
          additionalProperties: false
          properties:
            CompletedAt:
              type: string
            Results:
              items:
                $ref: '#/components/schemas/TestResult'
              type:
              - array
              - "null"
            StartedAt:
              type: string
          required:
          - StartedAt
          - CompletedAt
          - Results
          type: object
      required:
      - instance-id
      - healthcheck-id
      - status
      - test-suite
      type: object
    HealthcheckList:
      additionalProperties: false
      properties:
        healthcheck-summary:
          items:
            $ref: '#/components/schemas/HealthcheckSummary'
          type: array
        hooks:
          items:
            $ref: '#/components/schemas/HookAnswer'
          type:
          - array
          - "null"
        instance-id:
          type: string
      required:
      - instance-id
      - healthcheck-summary
      - hooks
      type: object
    HealthcheckSummary:
      additionalProperties: false
      properties:
        healthcheck-id:
          type: string
        status:
          type: string
      required:
      - healthcheck-id
      - status
      type: object
    HookAnswer:
      additionalProperties: false
      properties:
        events:
          items:
            type: string
          type:
          - array
          - "null"
        kind:
          type: string
        manifest:
          type: string
        name:
          type: string
        path:
          type: string
      required:
      - name
      - kind
      - path
      - manifest
      - events
      type: object
    InstanceAnswer:
      additionalProperties: false
      properties:
        PostDeleteTimeout:
          type: integer
        PostInstallTimeout:
          type: integer
        PostUpgradeTimeout:
          type: integer
        PreDeleteTimeout:
          type: integer
        PreInstallTimeout:
          type: integer
        PreUpgradeTimeout:
          type: integer
        hook-progress:
          type: string
        hooks:
          items:
            $ref: '#/components/schemas/HookAnswer'
          type:
          - array
          - "null"
        id:
          type: string
        namespace:
          type: string
        release-name:
          type: string
        request:
          $ref: '#/components/schemas/InstanceRequest'
        resources:
          items:
            $ref: '#/components/schemas/ResourceRef'
          type: array
        status:
          type: string
      required:
      - id
      - request
      - namespace
      - release-name
      - resources
      type: object
    InstanceRequest:
      additionalProperties: false
      properties:
        cloud-region:
          type: string
        labels:
          additionalProperties:
            type: string
          type:
          - object
          - "null"
        override-values:
          additionalProperties:
            type: string
          type:
          - object
          - "null"
        profile-name:
          type: string
        rb-name:
          type: string
        rb-version:
          type: string
        release-name:
          type: string
      required:
      - rb-name
      - rb-version
      - profile-name
      - release-name
      - cloud-region
      - labels
      - override-values
      type: object
    InstanceRequestInput:
      properties:
        cloud-region:
          type: string
        labels:
          additionalProperties:
            type: string
          type:
          - object
          - "null"
        override-values:
          additionalProperties:
            type: string
          type:
          - object
          - "null"
        profile-name:
          type: string
        rb-name:
          type: string
        rb-version:
          type: string
        release-name:
          type: string
      type: object
    InstanceSummary:
      additionalProperties: false
      properties:
        id:
          type: string
        namespace:
          type: string
        release-name:
          type: string
        request:
          $ref: '#/components/schemas/InstanceRequest'
      required:
      - id
      - request
      - namespace
      - release-name
      type: object
    Notification:
      additionalProperties: false
      properties:
        instance-id:
          type: string
        metadata:
          type: object
        resource-changes:
          additionalProperties: false
          properties:
            created:
              items:
                $ref: '#/components/schemas/ResourceStatus'
              type: array
            deleted:
              items:
                $ref: '#/components/schemas/ResourceStatus'
              type: array
            modified:
              items:
                $ref: '#/components/schemas/ResourceStatus'
              type: array
          required:
          - created
          - deleted
          - modified
          type: object
        subscription-name:
          type: string
      required:
      - instance-id
      - subscription-name
      - metadata
      - resource-changes
      type: object
    Profile:
      additionalProperties: false
      properties:
        extra-resource-types:
          items:
            $ref: '#/components/schemas/Gvk'
          type:
          - array
          - "null"
        kubernetes-version:
          type: string
        labels:
          additionalProperties:
            type: string
          type:
          - object
          - "null"
        namespace:
          type: string
        profile-name:
          type: string
        rb-name:
          type: string
        rb-version:
          type: string
        release-name:
          type: string
      required:
      - rb-name
      - rb-version
      - profile-name
      - release-name
      - namespace
      - kubernetes-version
      - labels
      - extra-resource-types
      type: object
    ProfileInput:
      properties:
        extra-resource-types:
          items:
            $ref: '#/components/schemas/GvkInput'
          type:
          - array
          - "null"
        kubernetes-version:
          type: string
        labels:
          additionalProperties:
            type: string
          type:
          - object
          - "null"
        namespace:
          type: string
        profile-name:
          type: string
        rb-name:
          type: string
        rb-version:
          type: string
        release-name:
          type: string
      type: object
    QueryAnswer:
      additionalProperties: false
      properties:
        resourceCount:
          type: integer
        resourcesStatus:
          items:
            $ref: '#/components/schemas/ResourceStatus'
          type: array
      required:
      - resourceCount
      - resourcesStatus
      type: object
    ResourceRef:
      additionalProperties: false
      properties:
        GVK:
          $ref: '#/components/schemas/Gvk'
        Name:
          type: string
      required:
      - GVK
      - Name
      type: object
    ResourceStatus:
      additionalProperties: false
      properties:
        GVK:
          $ref: '#/components/schemas/Gvk'
        name:
          type: string
        status:
          additionalProperties: {}
          type:
          - object
          - "null"
      required:
      - name
      - GVK
      - status
      type: object
    RollbackRequestInput:
      properties:
        config-tag:
          type: string
        config-version:
          type: string
      type: object
    Stack:
      additionalProperties: false
      properties:
        id:
          type: string
        stack_status:
          type: string
      required:
      - id
      - stack_status
      type: object
    StackList:
      additionalProperties: false
      properties:
        stacks:
          items:
            $ref: '#/components/schemas/Stack'
          type: array
      required:
      - stacks
      type: object
    StatusAnswer:
      additionalProperties: false
      properties:
        ready:
          type: boolean
        request:
          $ref: '#/components/schemas/InstanceRequest'
        resourceCount:
          type: integer
        resourcesStatus:
          items:
            $ref: '#/components/schemas/ResourceStatus'
          type: array
      required:
      - request
      - ready
      - resourceCount
      - resourcesStatus
      type: object
    SubscriptionAnswer:
      additionalProperties: false
      properties:
        callback-url:
          type: string
        last-notify-status:
          type: integer
        last-notify-time:
          format: date-time
          type: string
        last-update-time:
          format: date-time
          type: string
        metadata:
          type: object
        min-notify-interval:
          type: integer
        name:
          type: string
      required:
      - name
      - min-notify-interval
      - callback-url
      - metadata
      - last-update-time
      - last-notify-time
      - last-notify-status
      type: object
    SubscriptionRequestInput:
      properties:
        callback-url:
          type: string
        metadata:
          additionalProperties: {}
          type:
          - object
          - "null"
        min-notify-interval:
          type: integer
        name:
          type: string
      type: object
    Tag:
      additionalProperties: false
      properties:
        config-tag:
          type: string
        config-version:
          type: integer
      required:
      - config-version
      - config-tag
      type: object
    TagRequestInput:
      properties:
        tag-name:
          type: string
      type: object
    Template:
      additionalProperties: false
      properties:
        chart-name:
          type: string
        description:
          type: string
        has-content:
          type: boolean
        template-name:
          type: string
      required:
      - template-name
      - description
      - chart-name
      - has-content
      type: object
    TemplateInput:
      properties:
        chart-name:
          type: string
        description:
          type: string
        has-content:
          type: boolean
        template-name:
          type: string
      type: object
    TemplateSummary:
      additionalProperties: false
      properties:
        description:
          type: string
        template-name:
          type: string
      required:
      - template-name
      - description
      type: object
    TestResult:
      additionalProperties: false
      properties:
        completed_at:
          type: string
        name:
          type: string
        started_at:
          type: string
        status:
          type: string
      required:
      - name
      - status
      - started_at
      - completed_at
      type: object
    Workload:
      additionalProperties: false
      properties:
        template_type:
          type: string
        workload_id:
          type: string
        workload_status:
          type: string
        workload_status_reason:
          oneOf:
          - $ref: '#/components/schemas/StackList'
          - type: "null"
      required:
      - template_type
      - workload_id
      - workload_status
      - workload_status_reason
      type: object
    WorkloadRequestInput:
      properties:
        generic-vnf-id:
          type: string
        oof_directives:
          $ref: '#/components/schemas/DirectivesInput'
        sdnc_directives:
          $ref: '#/components/schemas/DirectivesInput'
        template_data:
          properties:
            stack_name:
              type: string
          type: object
        template_type:
          type: string
        user_directives:
          $ref: '#/components/schemas/DirectivesInput'
        vf-module-id:
          type: string
        vf-module-model-customization-id:
          type: string
        vf-module-model-invariant-id:
          type: string
        vf-module-model-version-id:
          type: string
      type: object
  securitySchemes:
    token:
      description: A token of the hub, needed on any address but loopback.
      scheme: bearer
      type: http
info:
  description: What `davit serve --onap` answers. `make generate` writes this file;
    docs/onap.md explains the API.
  title: davit's ONAP k8splugin API
  version: v1
openapi: 3.1.0
paths:
  /{cloud-owner}/{cloud-region}/infra_workload:
    get:
      parameters:
      - in: path
        name: cloud-owner
        required: true
        schema:
          type: string
      - in: path
        name: cloud-region
        required: true
        schema:
          type: string
      - in: query
        name: name
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Workload'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Find an instance by its stack's name
    post:
      parameters:
      - in: path
        name: cloud-owner
        required: true
        schema:
          type: string
      - in: path
        name: cloud-region
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/WorkloadRequestInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CreatedWorkload'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Create an instance, as a Heat stack
  /{cloud-owner}/{cloud-region}/infra_workload/{id}:
    delete:
      parameters:
      - in: path
        name: cloud-owner
        required: true
        schema:
          type: string
      - in: path
        name: cloud-region
        required: true
        schema:
          type: string
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "202":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Workload'
          description: Accepted
        default:
          $ref: '#/components/responses/Error'
      summary: Delete an instance
    get:
      parameters:
      - in: path
        name: cloud-owner
        required: true
        schema:
          type: string
      - in: path
        name: cloud-region
        required: true
        schema:
          type: string
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Workload'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Check that an instance exists
  /v1/connectivity-info:
    post:
      parameters: []
      requestBody:
        content:
          multipart/form-data:
            schema:
              properties:
                file:
                  contentMediaType: application/octet-stream
                  type: string
                metadata:
                  $ref: '#/components/schemas/ConnectionInput'
              required:
              - metadata
              - file
              type: object
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Connection'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Add a region, with its kubeconfig
  /v1/connectivity-info/{cloud-region}:
    delete:
      parameters:
      - in: path
        name: cloud-region
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          $ref: '#/components/responses/Error'
      summary: Remove a region
    get:
      parameters:
      - in: path
        name: cloud-region
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Connection'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read a region
  /v1/healthcheck:
    get:
      parameters: []
      responses:
        "200":
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Check that the hub answers
  /v1/instance:
    get:
      parameters:
      - in: query
        name: rb-name
        required: false
        schema:
          type: string
      - in: query
        name: rb-version
        required: false
        schema:
          type: string
      - in: query
        name: profile-name
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/InstanceSummary'
                type: array
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List the instances
    post:
      parameters: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InstanceRequestInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InstanceAnswer'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Create an instance
  /v1/instance/{id}:
    delete:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "202":
          description: Accepted
        default:
          $ref: '#/components/responses/Error'
      summary: Delete an instance
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: query
        name: full
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InstanceAnswer'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read an instance; full=true adds its state, hooks and timeouts
  /v1/instance/{id}/config:
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ConfigVersion'
                type: array
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List an instance's configs
    post:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ConfigVersionInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConfigResult'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Create a config
  /v1/instance/{id}/config/{config-name}:
    delete:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      - in: query
        name: deleteConfigOnly
        required: false
        schema:
          type: string
      responses:
        "202":
          description: Accepted
        default:
          $ref: '#/components/responses/Error'
      summary: Undo and delete a config; deleteConfigOnly=true leaves it in force
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConfigVersion'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read a config's present version
    put:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ConfigVersionInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConfigResult'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Add a version to a config
  /v1/instance/{id}/config/{config-name}/delete:
    post:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DisabledResult'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Add a version that has no effect
  /v1/instance/{id}/config/{config-name}/rollback:
    post:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RollbackRequestInput'
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConfigResult'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Go back to a version, and drop the later ones
  /v1/instance/{id}/config/{config-name}/tag:
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Tag'
                type: array
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List a config's tags
  /v1/instance/{id}/config/{config-name}/tag/{config-tag}:
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      - in: path
        name: config-tag
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConfigVersion'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read a tagged version
  /v1/instance/{id}/config/{config-name}/tagit:
    post:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TagRequestInput'
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tag'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Tag the present version
  /v1/instance/{id}/config/{config-name}/version:
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/ConfigVersion'
                type: array
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List a config's versions
  /v1/instance/{id}/config/{config-name}/version/{config-version}:
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: config-name
        required: true
        schema:
          type: string
      - in: path
        name: config-version
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConfigVersion'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read a version
  /v1/instance/{id}/healthcheck:
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HealthcheckList'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List an instance's healthchecks and hooks
    post:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HealthcheckSummary'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Run an instance's tests
  /v1/instance/{id}/healthcheck/{healthcheck-id}:
    delete:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: healthcheck-id
        required: true
        schema:
          type: string
      responses:
        "202":
          description: Accepted
        default:
          $ref: '#/components/responses/Error'
      summary: Delete a healthcheck and its tests' objects
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: healthcheck-id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Healthcheck'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read a healthcheck
  /v1/instance/{id}/query:
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: query
        name: ApiVersion
        required: true
        schema:
          type: string
      - in: query
        name: Kind
        required: true
        schema:
          type: string
      - in: query
        name: Name
        required: false
        schema:
          type: string
      - in: query
        name: Labels
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StatusAnswer'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Find objects of an instance
  /v1/instance/{id}/status:
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StatusAnswer'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read an instance's objects, and whether they are ready
  /v1/instance/{id}/status/subscription:
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/SubscriptionAnswer'
                type: array
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List an instance's subscriptions
    post:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubscriptionRequestInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubscriptionAnswer'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Subscribe to an instance's changes
  /v1/instance/{id}/status/subscription/{name}:
    delete:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "202":
          description: Accepted
        default:
          $ref: '#/components/responses/Error'
      summary: Delete a subscription
    get:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubscriptionAnswer'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read a subscription
    put:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - in: path
        name: name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubscriptionRequestInput'
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubscriptionAnswer'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Replace a subscription
  /v1/instance/{id}/upgrade:
    post:
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/InstanceRequestInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InstanceAnswer'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Upgrade an instance, or move it to another region
  /v1/query:
    get:
      parameters:
      - in: query
        name: CloudRegion
        required: true
        schema:
          type: string
      - in: query
        name: ApiVersion
        required: true
        schema:
          type: string
      - in: query
        name: Kind
        required: true
        schema:
          type: string
      - in: query
        name: Namespace
        required: false
        schema:
          type: string
      - in: query
        name: Name
        required: false
        schema:
          type: string
      - in: query
        name: Labels
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/QueryAnswer'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Find objects in a region
  /v1/rb/definition:
    get:
      parameters: []
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Definition'
                type: array
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List the definitions
    post:
      parameters: []
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DefinitionInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Definition'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Create a definition, and its profile named default
  /v1/rb/definition/{rb-name}:
    get:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Definition'
                type: array
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List the versions of a definition
  /v1/rb/definition/{rb-name}/{rb-version}:
    delete:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          $ref: '#/components/responses/Error'
      summary: Delete a definition, and its profile named default
    get:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Definition'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read a definition
    put:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/DefinitionInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Definition'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Replace a definition's metadata
  /v1/rb/definition/{rb-name}/{rb-version}/config-template:
    get:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/TemplateSummary'
                type: array
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List a definition's config templates
    post:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TemplateInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Template'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Create a config template
  /v1/rb/definition/{rb-name}/{rb-version}/config-template/{template-name}:
    delete:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      - in: path
        name: template-name
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          $ref: '#/components/responses/Error'
      summary: Delete a config template
    get:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      - in: path
        name: template-name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Template'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read a config template
    put:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      - in: path
        name: template-name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TemplateInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Template'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Change a config template's description
  /v1/rb/definition/{rb-name}/{rb-version}/config-template/{template-name}/content:
    post:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      - in: path
        name: template-name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/gzip:
            schema:
              contentMediaType: application/octet-stream
              type: string
        required: true
      responses:
        "200":
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Upload a config template's chart
  /v1/rb/definition/{rb-name}/{rb-version}/content:
    post:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/gzip:
            schema:
              contentMediaType: application/octet-stream
              type: string
        required: true
      responses:
        "200":
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Upload a definition's chart
  /v1/rb/definition/{rb-name}/{rb-version}/profile:
    get:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                items:
                  $ref: '#/components/schemas/Profile'
                type: array
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: List a definition's profiles
    post:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProfileInput'
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Profile'
          description: Created
        default:
          $ref: '#/components/responses/Error'
      summary: Create a profile
  /v1/rb/definition/{rb-name}/{rb-version}/profile/{profile-name}:
    delete:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      - in: path
        name: profile-name
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          $ref: '#/components/responses/Error'
      summary: Delete a profile
    get:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      - in: path
        name: profile-name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Profile'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Read a profile
    put:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      - in: path
        name: profile-name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ProfileInput'
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Profile'
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Replace a profile's metadata
  /v1/rb/definition/{rb-name}/{rb-version}/profile/{profile-name}/content:
    post:
      parameters:
      - in: path
        name: rb-name
        required: true
        schema:
          type: string
      - in: path
        name: rb-version
        required: true
        schema:
          type: string
      - in: path
        name: profile-name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/gzip:
            schema:
              contentMediaType: application/octet-stream
              type: string
        required: true
      responses:
        "200":
          description: OK
        default:
          $ref: '#/components/responses/Error'
      summary: Upload a profile's manifest, values and files
security:
- {}
- token: []
servers:
- url: http://127.0.0.1:9015
webhooks:
  subscription:
    post:
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Notification'
      responses:
        2XX:
          description: Accepted. After any other answer the call is repeated.
      summary: Tell a subscriber of changes
