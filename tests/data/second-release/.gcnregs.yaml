devices: [gfx908]
include-dirs: [include]
defines: {BASE: 5}
wave-size: 64
workgroup-size: 128
lds: 1024
rules:
  missing-endpgm: off
  unused-ignore: on
  vgpr-overflow: warning
  over-declared: error
exclude: [third_party, "*_generated.s"]
budgets:
  - {max-spills: 0}
  - {kernel: "^gemm", target: MI300X, max-vgprs: 64, max-sgprs: 32, max-lds: 4096, max-scratch: 0}
  - {kernel: "^attention", min-occupancy: 5}
launches:
  - {kernel: "^attention", lds: 32768, workgroup-size: 512}
ignore:
  - {kernel: "^legacy_", rules: [sgpr-overflow]}
overrides:
  - paths: ["matrix*"]
    devices: [gfx906, gfx90a]
    require: matrix-cores
  - paths: ["kernels/dialect.s"]
    devices: gfx803
    syntax: clrx
  - paths: ["rdna*"]
    devices: gfx1030
