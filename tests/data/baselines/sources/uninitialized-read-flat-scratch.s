.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.text
k:
s_mov_b32 s8, 0
 scratch_store_dword off, v0, s8
s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 32
  .amdhsa_next_free_sgpr 32
  .amdhsa_system_sgpr_private_segment_wavefront_offset 1
  .amdhsa_user_sgpr_flat_scratch_init 1
  .amdhsa_private_segment_fixed_size 4
.end_amdhsa_kernel
