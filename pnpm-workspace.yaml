packages:
  - packages/*
  - bench
allowBuilds:
  webgpu: true
  esbuild: false
  koffi: false
  msgpackr-extract: false
# The packages name each other as peers, and the public registry's @flow scope is not ours.
autoInstallPeers: false
