version: 1
remotes:
  - git@host.example:a/b.git
authors:
  - Zed Canary
