# A Tunic exit. docs/install.md has the commands that set it up.
name: tunic-exit
services:
  exit:
    extends: {file: common.yaml, service: tunicd}
    command: [exit, run]
    ports: ["8786:8786"]
    volumes: ["data:/data"]
    environment: [PROVIDER_API_KEY]
volumes:
  data:
