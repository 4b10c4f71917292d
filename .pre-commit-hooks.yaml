- id: gcnregs-check
  name: gcnregs
  description: Check the registers of AMD GPU kernels. It builds and installs gcnregs itself.
  entry: gcnregs check --quiet --changed-files --force-exclude --disable unused-budget
  language: python
  files: (?i)\.(s|asm|isa|gcn|amdgcn|rocmasm|clrx|inc|co|hsaco|hipfb|kpack|aks2)$
  require_serial: true

- id: gcnregs
  name: gcnregs
  description: Check the registers of AMD GPU kernels. It runs the gcnregs that is installed.
  entry: gcnregs check --quiet --changed-files --force-exclude --disable unused-budget
  language: system
  files: (?i)\.(s|asm|isa|gcn|amdgcn|rocmasm|clrx|inc|co|hsaco|hipfb|kpack|aks2)$
  require_serial: true
