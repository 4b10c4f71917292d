// gcnregs-ignore-file: sgpr-overflow
.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
comments:
// gcnregs-ignore-kernel: uninitialized-read
global_store_dword v[2:3], v0, off
v_mov_b32 v8, 0 // gcnregs-ignore: vgpr-overflow  and then a reason
s_mov_b32 s40, 0
s_nop 0 // gcnregs-ignore: hazard
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel comments
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
