# A StatefulSet, so that each instance keeps its audit log and budgets.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: tunic}
spec:
  serviceName: tunic
  replicas: 1 # more need `redis` in the configuration
  podManagementPolicy: Parallel
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 330 # longer than the default shutdown_grace
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: tunicd
          image: tunicd
          ports:
            - {name: https, containerPort: 8443}
            - {name: metrics, containerPort: 9464}
          # The server's memory budget follows this limit.
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {memory: 2Gi}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            timeoutSeconds: 4
          livenessProbe:
            httpGet: {path: /healthz, port: https, scheme: HTTPS}
            timeoutSeconds: 4
          lifecycle:
            preStop: {sleep: {seconds: 5}} # the Service stops sending before the port closes
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/tunic, readOnly: true}
            - {name: data, mountPath: /data}
      volumes:
        - {name: config, secret: {secretName: tunic-config, defaultMode: 288}} # 0440
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}} # the default audit log takes up to 576 MiB
---
apiVersion: v1
kind: Service
metadata: {name: tunic}
spec:
  ports: [{name: https, port: 443, targetPort: https}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: tunic}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: tunic}
