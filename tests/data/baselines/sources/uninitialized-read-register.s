.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.text
k:
ds_write_b32 v0, v3
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
.end_amdhsa_kernel
