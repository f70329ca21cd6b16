# A Tunic relay. docs/install.md has the commands that set it up.
name: tunic-relay
services:
  relay:
    extends: {file: common.yaml, service: tunicd}
    command: [relay, run]
    ports: ["8787:8787"]
    volumes: ["data:/data"]
volumes:
  data:
