# What the three roles share. Apply ../relay, ../exit or ../gateway.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [server.yaml]
labels:
  - pairs: {app.kubernetes.io/name: tunic}
    includeSelectors: true
