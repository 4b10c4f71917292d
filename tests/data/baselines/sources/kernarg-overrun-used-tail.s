.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.text
k:
s_load_dwordx8 s[4:11], s[0:1], 0
s_waitcnt 0
v_mov_b32 v1, s10
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 16
  .amdhsa_accum_offset 4
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 24
.end_amdhsa_kernel
