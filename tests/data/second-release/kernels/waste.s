.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
waste:
v_mov_b32 v7, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel waste
  .amdhsa_next_free_vgpr 128
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
