.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
v_mov_b32 v1, 0
s_barrier
v_mov_b32 v2, v1 row_shr:1
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 64
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
