.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
.text
k:
ds_load_b32 v1, v0
global_store_dword v0, v1, s[0:1]
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 40
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
