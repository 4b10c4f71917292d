.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.text
k:
s_cmp_eq_u32 s0, 0
 s_cbranch_scc1 more
 s_endpgm
 more: v_mov_b32 v1, 0

.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
.end_amdhsa_kernel
