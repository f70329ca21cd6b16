# What the three Compose files share.
services:
  tunicd:
    image: tunicd
    pull_policy: build # never a stranger's image of the same name
    build:
      context: ../..
      dockerfile: packaging/docker/Dockerfile
    restart: unless-stopped
    stop_grace_period: 330s # longer than the default shutdown_grace
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Memory holds prompts and short-lived keys: no core dumps, and with these limits equal, no swap.
    ulimits: {core: 0}
    mem_limit: ${TUNIC_MEMORY:-2g}
    memswap_limit: ${TUNIC_MEMORY:-2g}
