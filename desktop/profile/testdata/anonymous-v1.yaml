version: 1
review: true
vault: false
active: nameless
profiles:
  - name: nameless
    relay: https://relay.example
    exit_key: tunic-exit-key1-QLrBpxEsuW2okN-HD7b_CYUTH0I5UVVM4t24F9aqIvww
    card: tunic-card1-8PPcd3EM555MIFpAdyIBtp1P4UvavGue2mJneA1JHM0
    socks: 127.0.0.1:9150
    no_rest: true
    keychain_entry: profile abcdefghij
policy:
  note: false
  strict: true
  attachments: block
  secrets_in_calls: withhold
  trusted_tools: [deploy]
  injection: block
