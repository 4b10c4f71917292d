.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.text
k:
ds_write_b32 v0, v0 offset:8192
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 4
  .amdhsa_group_segment_fixed_size 4096
.end_amdhsa_kernel
