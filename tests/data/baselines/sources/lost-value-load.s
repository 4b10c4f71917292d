.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
ds_read_b128 v[4:7], v0
ds_read_b128 v[6:9], v1
s_waitcnt 0
ds_write_b64 v0, v[4:5]
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 16
  .amdhsa_next_free_sgpr 40
.end_amdhsa_kernel
