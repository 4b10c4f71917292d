.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.text
k:
ds_read_u16_d16_hi v4, v0
 s_waitcnt 0
 ds_write_b32 v0, v5
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
.end_amdhsa_kernel
