.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:

s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_private_segment_fixed_size 131057
.end_amdhsa_kernel
