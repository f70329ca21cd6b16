# A Tunic exit. `tunicd exit check` validates this file, and a running exit
# picks up changes by itself. ${NAME} in a value is taken from the environment.
# Settings in comments show their defaults, or an example.
version: 1

listen: "127.0.0.1:8786"
url: "http://127.0.0.1:8786"  # where relays reach the exit; it goes into their links

# Off loopback, TLS is required: from these files, or `proxy: true` if a proxy in front ends it.
# tls: {cert: fullchain.pem, key: privkey.pem}

# The secret half of the exit key. Whoever has it can pose as this exit, and if
# it changes, every user needs the new `tunicd exit key`.
identity: "tunic-exit-secret1-K6sHSfAWwS-NOpG4c0Ypr2i2UgxTAzh0VVs6YiTSc5fl"

# A request goes to the first provider that serves its API and its model.
providers:
  - base_url: "http://127.0.0.1:8785/v1"
    # api_key: "${PROVIDER_API_KEY}"  # none by default
    # models: ["gpt-*"]  # all by default
    # api: openai  # or anthropic; both by default
# allow_remote_urls: false  # true lets a request name URLs for the provider to fetch

# rotation: 10m  # a key is used for this long, and then accepted for as long again
# suite: x-wing  # or x25519
# cells: {size: 2048, interval: 50ms}  # the fixed rate at which streams leave

# Users' sidecars redact. With this block the exit does so too, as a gateway does.
# pii: {input: redact, output: alert}

# Instances of this exit that name the same Redis or Valkey act as one.
# redis: "redis://127.0.0.1:6379"

# Prometheus metrics, at /metrics on a listener of their own.
# metrics: "127.0.0.1:9464"

# audit: {enabled: true, file: "exit.audit.jsonl", max_size_mb: 64, keep: 8}
# log_level: info
# shutdown_grace: 5m0s  # how long running requests may take to finish

# `tunicd exit invite` and `revoke` edit this list.
relays:
  - {name: first, hash: 'sha256:3e72a9469f99f332491bcf087f3c579e67470bd324666b6712ea40e33e89d2a0'}
