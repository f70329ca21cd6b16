name: tunic
description: |-
  Private access to hosted language models
  Tunic hides personal data and secrets in what AI tools send, and seals each
  request to an exit through a relay that cannot read it. This package has the
  tray app and the tunic command.
overrides:
  # GLFW loads most of these at run time, so the binary does not list them.
  deb:
    depends: ["libc6 (>= ${GLIBC})", ca-certificates, libgl1, libx11-6, libxcursor1, libxi6, libxinerama1, libxrandr2]
    recommends: ["gnome-keyring | kwalletmanager | keepassxc", tesseract-ocr]
    suggests: [fonts-noto-cjk, gnome-shell-extension-appindicator]
  rpm:
    depends:
      - glibc >= ${GLIBC}
      - ca-certificates
      - libGL.so.1()(64bit)
      - libX11.so.6()(64bit)
      - libXcursor.so.1()(64bit)
      - libXi.so.6()(64bit)
      - libXinerama.so.1()(64bit)
      - libXrandr.so.2()(64bit)
    recommends: [gnome-keyring, tesseract]
