broker:
- body: '{"service_id":"postgres-id","plan_id":"postgres-small-id","organization_guid":"recorded","space_guid":"settled","context":{"clusterid":"recorded","instance_name":"db","namespace":"settled","platform":"kubernetes"},"maintenance_info":{"version":"1.0.0"}}'
  method: PUT
  target: /v2/service_instances/ed626237-b680-45db-87e6-62f942ce5971?accepts_incomplete=true
- body: '{"service_id":"postgres-id","plan_id":"postgres-small-id","context":{"clusterid":"recorded","namespace":"settled","platform":"kubernetes"},"bind_resource":{"app_guid":"eb402f26-2f3d-43d4-a234-8616b1ee56d3"}}'
  method: PUT
  target: /v2/service_instances/ed626237-b680-45db-87e6-62f942ce5971/service_bindings/90501151-a2b1-4761-b6a7-2defa427104b?accepts_incomplete=true
- body: '{"service_id":"postgres-id","plan_id":"postgres-small-id","organization_guid":"recorded","space_guid":"unfinished","context":{"clusterid":"recorded","instance_name":"db","namespace":"unfinished","platform":"kubernetes"},"maintenance_info":{"version":"1.0.0"}}'
  method: PUT
  target: /v2/service_instances/6f81f48e-ca3a-4528-8e4a-a0b98ed44d47?accepts_incomplete=true
- body: '{"service_id":"postgres-id","plan_id":"postgres-small-id","organization_guid":"recorded","space_guid":"unfinished","context":{"clusterid":"recorded","instance_name":"slow","namespace":"unfinished","platform":"kubernetes"},"maintenance_info":{"version":"1.0.0"}}'
  method: PUT
  operation: provision a+b&c=100%/750cbe63-6bd5-43d4-895e-a9c3e3b59f30
  target: /v2/service_instances/4494b43c-5d6c-454d-a639-d1412abbcd2e?accepts_incomplete=true
- body: '{"service_id":"postgres-id","plan_id":"postgres-small-id","context":{"clusterid":"recorded","namespace":"unfinished","platform":"kubernetes"},"bind_resource":{"app_guid":"44a7dfc9-81ab-4321-a01a-785012607b28"}}'
  method: PUT
  operation: bind a+b&c=100%/5b657a3e-a116-4c48-bbe2-9cdcf8d75b3f
  target: /v2/service_instances/6f81f48e-ca3a-4528-8e4a-a0b98ed44d47/service_bindings/cb556d7f-2ecd-4a09-a8d0-43023dfa42bf?accepts_incomplete=true
groups:
- desired: 1
  machines:
  - id: i-030772728a82b56a6
    image: ami-new
    node: node-a82b56a6
    state: InService
    version: "2"
    zone: sandbox-a
  name: settled
- desired: 2
  machines:
  - id: i-03b4a803d26620fd1
    image: ami-old
    node: node-26620fd1
    state: Standby
    tags:
      upgrademgr.keikoproj.io/state: in-progress
    version: "1"
    zone: sandbox-a
  - id: i-4cf29708759c15799
    image: ami-old
    node: node-59c15799
    state: InService
    version: "1"
    zone: sandbox-b
  name: unfinished
recorded: "2026-12-31T06:33:29Z"
stages:
- name: the operator comes back
  outcome:
  - Bundle settled/app is Ready
  - Bundle unfinished/app is Ready
  - Cluster edge-a is Ready
  - Cluster edge-b is Ready
  - Config settled/tuning is Ready
  - Config settled/web.extra is Ready
  - Config unfinished/slow is Ready
  - ConfigMap settled-a/fleet has {"version":1}
  - ConfigMap settled-b/fleet has {"version":1}
  - ConfigMap settled/twice has {"text":"007","version":2}
  - ConfigMap settled/web has {"big":10000000000,"config":1,"profile":1,"ratio":0.5,"secret":1,"text":"\u003cé\u003e"}
  - ConfigMap settled/web-extra has "stored"
  - ConfigMap unfinished-a/fleet has {"version":2}
  - ConfigMap unfinished-b/fleet has {"version":1}
  - ConfigMap unfinished/upgraded has 2
  - ConfigMap unfinished/watched has 2
  - ConfigTemplate settled/extra is Ready
  - Instance settled/failed is Stalled with [1 failed]
  - Instance settled/fleet-edge-a is Ready with [1 deployed]
  - Instance settled/fleet-edge-b is Ready with [1 deployed]
  - Instance settled/settled-shop-3f3700c5 is Ready with [1 deployed]
  - Instance settled/settled-shop-web-9e586714 is Ready with [1 deployed]
  - Instance settled/twice is Ready with [1 superseded 2 deployed]
  - Instance settled/watched is Ready with [1 deployed]
  - Instance settled/web is Ready with [1 superseded 2 superseded 3 deployed]
  - Instance unfinished/configured is Ready with [1 superseded 2 deployed]
  - Instance unfinished/fleet-edge-a is Ready with [1 superseded 2 deployed]
  - Instance unfinished/fleet-edge-b is Ready with [1 deployed]
  - Instance unfinished/installed is Ready with [1 deployed]
  - Instance unfinished/unfinished-shop-c346a086 is Ready with [1 deployed]
  - Instance unfinished/unfinished-shop-report-6debca82 is Ready with [1 deployed]
  - Instance unfinished/upgraded is Ready with [1 superseded 2 deployed]
  - Instance unfinished/watched is Ready with [1 superseded 2 deployed]
  - Profile settled/site-a is Ready
  - Profile settled/site-b is Ready
  - Profile settled/small is Ready
  - Profile unfinished/site-a is Ready
  - Profile unfinished/site-b is Ready
  - RollingUpgrade settled/workers is Ready
  - RollingUpgrade unfinished/workers is Ready
  - Rollout settled/fleet is Ready
  - Rollout unfinished/fleet is under way
  - Secret settled/db has from-the-broker
  - Secret settled/twice has Hyq0YArPlyr7
  - Secret settled/web has SqalVmTLIeWJ
  - Secret unfinished/configured has b2miUtMrmYW4
  - Secret unfinished/installed has E5EAFCavArIP
  - Secret unfinished/slow has from-the-broker
  - Secret unfinished/upgraded has zLFbPcbYdOh7
  - ServiceBinding settled/db is Ready
  - ServiceBinding unfinished/slow is Ready
  - ServiceBroker market is Ready
  - ServiceInstance settled/db is Ready
  - ServiceInstance unfinished/db is Ready
  - ServiceInstance unfinished/slow is Ready
  - Subscription settled/news is Ready
  - Subscription unfinished/news is Ready
  - Topology settled/settled-shop is Ready, Deploy DONE
  - Topology unfinished/unfinished-shop is Ready, Deploy DONE, CustomWorkflow DONE
  - started unfinished/installed-post-install
  - started unfinished/removed-post-delete
  - started unfinished/upgraded-post-upgrade
  - the broker has 3 instances and 2 bindings
  - the cloud got EnterStandby node-59c15799
  - the cloud got TerminateInstanceInAutoScalingGroup node-26620fd1
  - the cloud got TerminateInstanceInAutoScalingGroup node-59c15799
  - the receiver got {"created":[],"deleted":[],"delivery":"520d10d5-2ce9-427c-836c-d5da6d4a972a-1","instance":{"namespace":"unfinished","name":"watched","revision":1,"ready":false,"reason":"Progressing","message":"upgrade
    (revision 2) under way"},"metadata":null,"modified":[],"subscription":"news","time":"2026-12-31T06:33:22Z"}
  waiting:
  - Rollout unfinished/fleet
- kubectl:
  - -n unfinished patch rollout fleet --type merge -p {"spec":{"soak":null}}
  name: the soak is ended
  outcome:
  - ConfigMap unfinished-b/fleet has {"version":2}
  - Instance unfinished/fleet-edge-b is Ready with [1 superseded 2 deployed]
  - Rollout unfinished/fleet is Ready
  - -ConfigMap unfinished-b/fleet has {"version":1}
  - -Instance unfinished/fleet-edge-b is Ready with [1 deployed]
  - -Rollout unfinished/fleet is under way
- kubectl:
  - -n settled patch config tuning --type merge -p {"spec":{"values":{"show":{"config":2}}}}
  - -n settled patch instance twice --type merge -p {"spec":{"rollbackTo":1}}
  - -n settled patch rollout fleet --type merge -p {"spec":{"template":{"values":{"show":{"version":2}}}}}
  - -n settled patch serviceinstance db --type merge -p {"spec":{"servicePlanName":"large"}}
  - -n settled delete servicebinding db --wait=false
  name: settled objects are used again
  outcome:
  - ConfigMap settled-a/fleet has {"version":2}
  - ConfigMap settled-b/fleet has {"version":2}
  - ConfigMap settled/twice has {"version":1}
  - ConfigMap settled/web has {"big":10000000000,"config":2,"profile":1,"ratio":0.5,"secret":1,"text":"\u003cé\u003e"}
  - Instance settled/fleet-edge-a is Ready with [1 superseded 2 deployed]
  - Instance settled/fleet-edge-b is Ready with [1 superseded 2 deployed]
  - Instance settled/twice is Ready with [1 superseded 2 superseded 3 deployed]
  - Instance settled/web is Ready with [1 superseded 2 superseded 3 superseded 4 deployed]
  - Secret settled/twice has QWGYMiKz1rbC
  - the broker got unbind 90501151-a2b1-4761-b6a7-2defa427104b
  - the broker got update ed626237-b680-45db-87e6-62f942ce5971
  - the broker has 3 instances and 1 bindings
  - -ConfigMap settled-a/fleet has {"version":1}
  - -ConfigMap settled-b/fleet has {"version":1}
  - -ConfigMap settled/twice has {"text":"007","version":2}
  - -ConfigMap settled/web has {"big":10000000000,"config":1,"profile":1,"ratio":0.5,"secret":1,"text":"\u003cé\u003e"}
  - -Instance settled/fleet-edge-a is Ready with [1 deployed]
  - -Instance settled/fleet-edge-b is Ready with [1 deployed]
  - -Instance settled/twice is Ready with [1 superseded 2 deployed]
  - -Instance settled/web is Ready with [1 superseded 2 superseded 3 deployed]
  - -Secret settled/db has from-the-broker
  - -Secret settled/twice has Hyq0YArPlyr7
  - -ServiceBinding settled/db is Ready
  - -the broker has 3 instances and 2 bindings
