.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
.text
k:
scratch_store_b32 off, v0, off
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
.end_amdhsa_kernel
