.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.text
k:
.long 0xffffffff
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel
