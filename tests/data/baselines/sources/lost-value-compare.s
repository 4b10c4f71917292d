.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
s_cmp_eq_u32 s4, 0
s_sub_u32 s5, s5, 1
s_cbranch_scc0 1f
1:
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 40
.end_amdhsa_kernel
