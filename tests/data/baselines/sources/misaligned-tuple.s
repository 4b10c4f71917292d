.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
.text
k:
.long 0xdc748000, 0x00020105 // global_store_dwordx2 v5, v[N:N+1], s[2:3]
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
