# pausewatch attaches to puma from a second container. The application's image is left as it is.
apiVersion: v1
kind: Pod
metadata:
  name: shop
  labels: { app: shop }
spec:
  shareProcessNamespace: true
  securityContext:
    seccompProfile: { type: RuntimeDefault }
  containers:
    - name: shop
      image: shop
      securityContext: { runAsUser: 1000, runAsGroup: 1000 }
    - name: pausewatch
      image: shop-with-pausewatch
      command:
        - sh
        - -c
        - >-
          until pid=$(pgrep --oldest --full '^puma '); do sleep 1; done;
          exec pausewatch record --requests --listen 0.0.0.0:9464
          --keep 15m -o /recordings/shop.pause --children -p "$pid"
      ports:
        - { name: metrics, containerPort: 9464 }
      volumeMounts:
        - { name: recordings, mountPath: /recordings }
        - { name: scratch, mountPath: /tmp }
      # Where the nodes have kernel.yama.ptrace_scope=0, use the application's user and group, and
      # add no capability.
      securityContext:
        runAsUser: 0
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: { drop: [ALL], add: [SYS_PTRACE] }
  volumes:
    - { name: recordings, emptyDir: {} }
    - { name: scratch, emptyDir: {} }
