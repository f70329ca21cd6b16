# A Tunic relay. docs/running.md has the commands that set it up.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
nameSuffix: -relay
labels:
  - pairs: {app.kubernetes.io/component: relay}
    includeSelectors: true
images:
  - {name: tunicd, newName: registry.example.org/tunicd} # where you pushed the image that you built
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
                args: [relay, run, --config, /etc/tunic/relay.yaml]
                envFrom: [{secretRef: {name: tunic-relay-env, optional: true}}]
            volumes:
              - {name: config, secret: {secretName: tunic-relay-config}}
