# My settings.
version: 1
port: 9000 # the usual one is taken
traces: 50
active: work
profiles:
  # From the office.
  - name: work
    relay: https://relay.example.org
    exit_key: tunic-exit-key1-QLrBpxEsuW2okN-HD7b_CYUTH0I5UVVM4t24F9aqIvww
    keychain_entry: profile abcdefghij
  - name: ollama
    provider: http://127.0.0.1:11434/v1
    kind: openai
policy:
  input:
    default: redact
    categories:
      CREDIT_CARD: block
  output:
    default: "off"
  mode: label
  restore: true
  always: [Bluebird] # our code name
  never:
    - help@example.org
  patterns:
    - name: ticket
      regex: 'ACME-\d{4}'
      category: TICKET
  max_hold: 32
