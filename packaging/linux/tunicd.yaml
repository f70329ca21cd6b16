name: tunicd
description: |-
  Tunic's relay, exit and gateway servers
  A relay knows who is asking and cannot read the request. An exit reads it and
  is not told who is asking. A gateway puts keys, limits and redaction in front
  of a team's own model server.
depends: [ca-certificates, systemd]
overrides:
  # For a gateway, which refuses pictures without it.
  deb:
    recommends: [tesseract-ocr]
  rpm:
    recommends: [tesseract]
scripts:
  postinstall: packaging/linux/postinstall.sh
  preremove: packaging/linux/preremove.sh
  postremove: packaging/linux/postremove.sh
