# Replicas with a GPU each, behind nginx. docs/deploy.md has the Secret and the two ConfigMaps to create first.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: kevgate
spec:
  replicas: 2
  serviceName: kevgate-replicas
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: kevgate }
  template:
    metadata:
      labels: { app: kevgate }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # A proxied request lasts as long as the provider thinks.
      terminationGracePeriodSeconds: 600
      securityContext: { runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000, seccompProfile: { type: RuntimeDefault } }
      initContainers:
        - name: pull
          image: kevgate:cuda
          args: [models, pull, kev-4b]
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: cache, mountPath: /cache }
      containers:
        - name: kevgate
          image: kevgate:cuda
          args:
            - serve
            - --host=0.0.0.0
            - --model=kev-4b
            - --bundle=/bundle
            - --upstream=https://api.openai.com/v1
            - --log=/cache/decisions.jsonl
          env:
            - name: KEVGATE_API_KEY
              valueFrom:
                secretKeyRef: { name: kevgate, key: api-key }
          ports:
            - { name: http, containerPort: 8787 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
            # A judge that hangs cannot finish anything.
            terminationGracePeriodSeconds: 30
          resources:
            requests: { cpu: "2", memory: 16Gi }
            limits: { memory: 16Gi, nvidia.com/gpu: 1 }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: cache, mountPath: /cache }
            - { name: bundle, mountPath: /bundle, readOnly: true }
      volumes:
        # One ConfigMap, so that all files change at once. Its keys have no folders: list each file of your bundle.
        - name: bundle
          configMap:
            name: kevgate-bundle
            items:
              - { key: bundle.yaml, path: bundle.yaml }
              - { key: policy.md, path: policy.md }
              - { key: refund_order.yaml, path: tools/refund_order.yaml }
              - { key: refund_order.js, path: tools/refund_order.js }
  volumeClaimTemplates:
    - metadata:
        name: cache
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: kevgate-replicas
spec:
  clusterIP: None
  selector: { app: kevgate }
  ports:
    - { name: http, port: 8787 }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kevgate-nginx-site
data:
  # `resolve` follows the replicas as they come and go. It needs nginx 1.27.3 or later.
  nginx.conf.template: |
    pid /tmp/nginx.pid;
    error_log stderr;
    worker_processes 2;
    pcre_jit on;
    events { worker_connections 4096; }
    http {
        include /etc/kevgate/nginx-kevgate.conf;
        access_log /dev/stdout kevgate;
        resolver ${NGINX_LOCAL_RESOLVERS} valid=5s;
        upstream kevgate {
            zone kevgate 1m;
            hash $conversation consistent;
            server kevgate-replicas.${NGINX_NAMESPACE}.svc.cluster.local:8787 resolve max_fails=0;
            keepalive 64;
        }
        server {
            listen 8080;
            location / { proxy_pass http://kevgate; }
        }
    }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kevgate-nginx
spec:
  replicas: 2
  selector:
    matchLabels: { app: kevgate-nginx }
  template:
    metadata:
      labels: { app: kevgate-nginx }
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 600
      securityContext: { runAsNonRoot: true, runAsUser: 101, seccompProfile: { type: RuntimeDefault } }
      containers:
        - name: nginx
          # Its entry point fills in the template.
          image: nginx:1.28
          args: [nginx, -e, stderr, -c, /tmp/nginx.conf, -g, "daemon off;"]
          env:
            - { name: NGINX_ENTRYPOINT_LOCAL_RESOLVERS, value: "1" }
            - { name: NGINX_ENVSUBST_OUTPUT_DIR, value: /tmp }
            - name: NGINX_NAMESPACE
              valueFrom:
                fieldRef: { fieldPath: metadata.namespace }
          ports:
            - { name: http, containerPort: 8080 }
          readinessProbe:
            tcpSocket: { port: http }
          resources:
            requests: { cpu: 250m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: site, mountPath: /etc/nginx/templates, readOnly: true }
            - { name: shared, mountPath: /etc/kevgate, readOnly: true }
      volumes:
        - { name: site, configMap: { name: kevgate-nginx-site } }
        - { name: shared, configMap: { name: kevgate-nginx } }
---
apiVersion: v1
kind: Service
metadata:
  name: kevgate
spec:
  selector: { app: kevgate-nginx }
  ports:
    - { name: http, port: 80, targetPort: http }
