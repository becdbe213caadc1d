apiVersion: batch/v1
kind: CronJob
metadata:
  name: laketender
spec:
  schedule: "0 2 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      # An hour more than the run's own budget, for the work that has begun by then.
      activeDeadlineSeconds: 14400
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 60
          securityContext:
            runAsNonRoot: true
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: laketender
              image: laketender:0.1.0
              args: [optimize, --policy, /etc/laketender/policy.yaml, --max-run-time, 3h, --log, json, --quiet]
              envFrom:
                - secretRef: {name: laketender}
              resources:
                requests: {cpu: "1", memory: 2Gi}
                limits: {cpu: "2", memory: 2Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: policy, mountPath: /etc/laketender, readOnly: true}
                - {name: scratch, mountPath: /tmp}
          volumes:
            - name: policy
              configMap: {name: laketender}
            - name: scratch
              emptyDir: {sizeLimit: 20Gi}
