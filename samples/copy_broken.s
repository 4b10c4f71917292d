// Copies 16 bytes per work-item, and has a fault that the assembler does not see: the data lives
// in v5-v8, but only v0-v7 are declared.
.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.set v_offset, 1
.set v_data, 5

.text
.globl copy16
.p2align 8
.type copy16,@function
copy16:
  s_load_dwordx4 s[4:7], s[0:1], 0x0          // source, destination
  v_lshlrev_b32 v[v_offset], 4, v0
  s_waitcnt lgkmcnt(0)
  global_load_dwordx4 v[v_data:v_data+3], v[v_offset], s[4:5]
  s_waitcnt vmcnt(0)
  global_store_dwordx4 v[v_offset], v[v_data:v_data+3], s[6:7]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel copy16
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_kernarg_size 16
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
