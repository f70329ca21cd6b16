# A Tunic gateway. docs/running.md has the commands that set it up.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
nameSuffix: -gateway
labels:
  - pairs: {app.kubernetes.io/component: gateway}
    includeSelectors: true
images:
  - {name: tunicd, newName: registry.example.org/tunicd-gateway} # where you pushed the image that you built with `--target gateway`
patches:
  - patch: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: tunic}
      spec:
        template:
          spec:
            containers:
              - name: tunicd
                args: [gateway, run, --config, /etc/tunic/gateway.yaml]
                envFrom: [{secretRef: {name: tunic-gateway-env, optional: true}}]
            volumes:
              - {name: config, secret: {secretName: tunic-gateway-config}}
