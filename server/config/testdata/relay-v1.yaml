# A Tunic relay. `tunicd relay check` validates this file, and a running relay
# picks up changes by itself. ${NAME} in a value is taken from the environment.
# Settings in comments show their defaults, or an example.
version: 1

listen: "127.0.0.1:8787"
url: "http://127.0.0.1:8787"  # where users reach the relay; it goes into their invites

# Off loopback, TLS is required: from these files, or `proxy: true` if a proxy in front ends it.
# tls: {cert: fullchain.pem, key: privkey.pem}

# From the exit's operator. It holds the relay's credential, so keep this file private.
exit: "tunic-exitlink1-aHR0cDovLzEyNy4wLjAuMTo4Nzg2CnR1bmljLXRva2VuLWhjcGN6azZ2bGRwdmF3aGM2eXFjdnpsb3BpCkbsbBc"

# Instances of this relay that name the same Redis or Valkey act as one.
# redis: "redis://127.0.0.1:6379"

# Prometheus metrics, at /metrics on a listener of their own.
# metrics: "127.0.0.1:9464"

# audit: {enabled: true, file: "relay.audit.jsonl", max_size_mb: 64, keep: 8}
# log_level: info
# shutdown_grace: 5m0s  # how long running requests may take to finish

# For those who have no limits of their own. 0 means no limit.
# limits: {rpm: 600, tpm: 10000000, concurrency: 64}

# `tunicd relay invite` and `revoke` edit this list.
tenants:
  - {name: ada, hash: 'sha256:eda792fa81aa2ecc716818d936321924d24f6f109ba9ad8b76190951e73d723d', rpm: 60}
