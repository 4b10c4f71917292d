.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
v_mov_b32 v2, 5
v_not_b32 v2, v0
v_and_b32 v3, v2, v2
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 40
.end_amdhsa_kernel
