.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
s_m = 4
s_n = 5
s_k = 5
s_pad = 7
s_tmp = 8
s_load_dwordx4 s[s_m:s_m+3], s[0:1], 0
s_waitcnt 0
s_mul_i32 s[s_tmp], s[s_m], s[s_n]
s_mul_i32 s[s_tmp], s[s_tmp], s[s_k]
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
