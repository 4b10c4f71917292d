.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
global_load_dword v1, v0, s[0:1]
ds_read_b32 v1, v0
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 40
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
