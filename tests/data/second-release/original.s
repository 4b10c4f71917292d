// Adds two neighbours. One symbol lies so high that the header gives advice.
.amdgcn_target "amdgcn-amd-amdhsa--gfx906"
.set v_sum, 1
.set v_tmp, 47

.macro load register, offset
  global_load_dword v[\register], v0, s[0:1] offset:\offset
.endm

.text
pairs:
  v_lshlrev_b32 v0, 3, v0  // This comment is the author's.
  load v_sum, 0
  load v_tmp, 4
  s_waitcnt vmcnt(1)
  // The next line ends in blanks, which stripping has to give back.
  v_add_u32 v[v_sum], 1, v[v_sum]  
  s_waitcnt vmcnt(0)
  v_add_u32 v[v_sum], v[v_sum], v[v_tmp]
  global_store_dword v0, v[v_sum], s[0:1]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel pairs
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 48
  .amdhsa_next_free_sgpr 2
.end_amdhsa_kernel
