.amdgcn_target "amdgcn-amd-amdhsa--gfx803"
.text
k:
v_mov_b32 v3, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 2
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
