.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
1:
s_cmp_eq_u32 s4, 0
s_cbranch_scc1 2f
s_branch 1b
2:
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 40
.end_amdhsa_kernel
