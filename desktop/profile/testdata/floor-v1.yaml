version: 1
relays: [https://relay.example.org]
exit_keys: [tunic-exit-key1-QLrBpxEsuW2okN-HD7b_CYUTH0I5UVVM4t24F9aqIvww]
policy:
  input:
    default: redact
    categories: {CREDIT_CARD: block, PERSON: alert}
  strict: true
  always: [Heron]
  never: [help@example.org]
  patterns:
    - {name: case, regex: 'CASE-\d{4}', category: CASE}
