.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.text
k:
v_dual_mov_b32 v4, 0 :: v_dual_mov_b32 v5, 0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
  .amdhsa_wavefront_size32 0
.end_amdhsa_kernel
