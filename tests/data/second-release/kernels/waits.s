.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.text
.p2align 8
waits:
global_load_dword v1, v0, s[0:1]
global_store_dword v0, v1, s[0:1]
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel waits
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
