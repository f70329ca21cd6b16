# A Tunic gateway. docs/install.md has the commands that set it up.
name: tunic-gateway
services:
  gateway:
    extends: {file: common.yaml, service: tunicd}
    command: [gateway, run]
    ports: ["8080:8080"]
    volumes: ["data:/data"]
    environment: [PROVIDER_API_KEY]
volumes:
  data:
