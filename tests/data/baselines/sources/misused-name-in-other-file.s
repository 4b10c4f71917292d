.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.text
k:
.set v_offset, 4
.set stride, 4
v_mov_b32 v[v_offset], v[stride]
v_add_u32 v1, s[v_offset], v1
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
.end_amdhsa_kernel
