# A Tunic exit. docs/running.md has the commands that set it up.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
nameSuffix: -exit
labels:
  - pairs: {app.kubernetes.io/component: exit}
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
                args: [exit, run, --config, /etc/tunic/exit.yaml]
                envFrom: [{secretRef: {name: tunic-exit-env, optional: true}}]
            volumes:
              - {name: config, secret: {secretName: tunic-exit-config}}
