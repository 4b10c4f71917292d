.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.text
k:
scratch_store_dwordx2 off, v[0:1], off offset:12
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 4
  .amdhsa_enable_private_segment 1
  .amdhsa_private_segment_fixed_size 16
.end_amdhsa_kernel
