# A Tunic gateway. docs/install.md has the commands that set it up.
name: tunic-gateway
services:
  gateway:
    extends: {file: common.yaml, service: tunicd}
    image: tunicd-gateway
    build: {target: gateway}
    command: [gateway, run]
    ports: ["8080:8080"]
    volumes: ["data:/data"]
    environment: [PROVIDER_API_KEY]
volumes:
  data:
