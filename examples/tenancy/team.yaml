apiVersion: v1
kind: Namespace
metadata: {name: team}
---
# The team's releases run as this account, and can do what its roles allow.
apiVersion: v1
kind: ServiceAccount
metadata: {name: deployer, namespace: team}
---
# alice stands in for a person. In a real cluster, bind a user or a group.
apiVersion: v1
kind: ServiceAccount
metadata: {name: alice, namespace: team}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: edit, namespace: team}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects:
  - {kind: ServiceAccount, name: deployer, namespace: team}
  - {kind: ServiceAccount, name: alice, namespace: team}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: davit-tenant, namespace: team}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: davit-tenant}
subjects:
  - {kind: ServiceAccount, name: alice, namespace: team}
