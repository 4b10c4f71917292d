.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
.text
k:

s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 4
  .amdhsa_group_segment_fixed_size 163841
.end_amdhsa_kernel
