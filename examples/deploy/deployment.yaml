apiVersion: apps/v1
kind: Deployment
metadata:
  name: laketender
spec:
  replicas: 1
  # Two watchers of one table are safe, but would do each other's work.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: laketender}
  template:
    metadata:
      labels: {app: laketender}
    spec:
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: laketender
          image: laketender:0.1.0
          args: [watch, --policy, /etc/laketender/policy.yaml, --log, json, --metrics-port, "9464", --metrics-address, 0.0.0.0]
          envFrom:
            - secretRef: {name: laketender}
          ports:
            - {name: metrics, containerPort: 9464}
          # Not /health: a restart does not cure a failing table.
          startupProbe:
            httpGet: {path: /live, port: metrics}
            periodSeconds: 5
            failureThreshold: 24
          livenessProbe:
            httpGet: {path: /live, port: metrics}
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 10
          resources:
            requests: {cpu: 500m, memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            # A whole folder, since a file mounted by subPath is never updated.
            - {name: policy, mountPath: /etc/laketender, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - name: policy
          configMap: {name: laketender}
        - name: scratch
          emptyDir: {sizeLimit: 20Gi}
