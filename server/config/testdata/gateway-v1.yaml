upstream: {base_url: "http://localhost:8000/v1", api_key: "${UPSTREAM_API_KEY}"}
keys:
  - {key: "ig-algo-x1", name: "algo", rpm: 2000, tpm: 500000}
pii:
  enabled: true
  input: redact      # redact | block | alert | off
  output: redact
  mode: label        # or mask
  custom:
    - {name: project-codename, regex: "(?i)Project\\s+Phoenix", category: CODENAME}
