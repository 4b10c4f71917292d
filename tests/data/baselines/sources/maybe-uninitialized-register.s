.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
1:
s_mov_b32 s4, s5
s_mov_b32 s5, 0
s_cmp_lg_u32 s4, 0
s_cbranch_scc1 1b
3: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 40
.end_amdhsa_kernel
