- id: gcnregs
  name: gcnregs
  description: Check the registers of AMD GPU kernels. It runs the gcnregs that is installed.
  entry: gcnregs check --quiet --force-exclude --disable unused-budget
  language: system
  files: \.(s|S|asm|isa|gcn|amdgcn)$
  require_serial: true
