version: 1
proxy: http://proxy.example.org:3128
containers: true
active: mine
profiles:
  - name: mine
    providers:
      - {base_url: "http://127.0.0.1:11434/v1", models: ["llama*"]}
      - {base_url: "https://api.anthropic.com/v1", own_login: true}
      - base_url: https://api.openai.com/v1
        headers: {X-Team: blue}
        keychain_entry: profile abcdefghij
        secret_headers: {X-Gateway-Token: profile klmnopqrst}
