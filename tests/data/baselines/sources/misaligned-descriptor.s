.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:

s_endpgm
.rodata
.long 0
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
