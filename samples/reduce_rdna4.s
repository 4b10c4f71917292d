// Sums a row of n floats, in which each negative one counts as its square. A workgroup of 128 takes
// one row: each work-item adds every 128th number, and the waves then join their sums in LDS.
.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"

.set s_args, 0                        // 2
.set s_in, 4                          // 4, a buffer resource
.set s_out, 8                         // 2
.set s_n, 10
.set s_step, 11
.set s_tmp, 12
.set s_all, 13
.set s_else, 14
.set s_saved, 15

.set v_id, 0
.set v_slot, 1
.set v_offset, 2
.set v_x, 3
.set v_sum, 4
.set v_other, 5
.set v_zero, 6

.text
.globl reduce
.p2align 8
.type reduce,@function
reduce:
  s_load_b64 s[s_in:s_in+1], s[s_args:s_args+1], 0
  s_load_b64 s[s_out:s_out+1], s[s_args:s_args+1], 8
  s_load_b32 s[s_n], s[s_args:s_args+1], 16
  v_lshlrev_b32 v[v_slot], 2, v[v_id]
  v_mov_b32 v[v_offset], v[v_slot]
  v_mov_b32 v[v_sum], 0
  v_mov_b32 v[v_zero], 0
  s_wait_kmcnt 0
  s_lshl_b32 s[s_in+2], s[s_n], 2
  s_mov_b32 s[s_in+3], 0x31004000
  s_mul_i32 s[s_tmp], s[s_in+2], ttmp9
  s_add_co_u32 s[s_in], s[s_in], s[s_tmp]
  s_add_co_ci_u32 s[s_in+1], s[s_in+1], 0
  s_lshl_b32 s[s_tmp], ttmp9, 2
  s_add_co_u32 s[s_out], s[s_out], s[s_tmp]
  s_add_co_ci_u32 s[s_out+1], s[s_out+1], 0

  s_mov_b32 s[s_all], exec_lo
  v_cmpx_gt_u32 s[s_in+2], v[v_offset] // any numbers at all
  s_cbranch_execz .Lsummed
.Lnext_number:
  buffer_load_b32 v[v_x], v[v_offset], s[s_in:s_in+3], null offen
  s_wait_loadcnt 0
  v_cmp_gt_f32 vcc_lo, 0, v[v_x]
  s_and_saveexec_b32 s[s_else], vcc_lo
  s_xor_b32 s[s_else], exec_lo, s[s_else]
  v_fmac_f32 v[v_sum], v[v_x], v[v_x]
  s_and_not1_saveexec_b32 s[s_else], s[s_else]
  v_add_f32 v[v_sum], v[v_sum], v[v_x]
  s_or_b32 exec_lo, exec_lo, s[s_else]
  v_add_nc_u32 v[v_offset], 512, v[v_offset]
  v_cmpx_gt_u32 s[s_in+2], v[v_offset] // more numbers
  s_cbranch_execnz .Lnext_number
.Lsummed:
  s_mov_b32 exec_lo, s[s_all]

  ds_store_b32 v[v_slot], v[v_sum]    // each work-item's sum
  s_mov_b32 s[s_step], 64
.Lnext_step:
  s_wait_dscnt 0                      // the stores of the last step
  s_barrier_signal -1
  v_lshl_add_u32 v[v_other], s[s_step], 2, v[v_slot]
  v_cmp_gt_u32 vcc_lo, s[s_step], v[v_id]
  s_barrier_wait -1
  s_and_saveexec_b32 s[s_saved], vcc_lo
  s_cbranch_execz .Lstepped
  ds_load_b32 v[v_x], v[v_other]
  s_wait_dscnt 0                      // the other half
  v_add_f32 v[v_sum], v[v_sum], v[v_x]
  ds_store_b32 v[v_slot], v[v_sum]    // the joined sum
.Lstepped:
  s_or_b32 exec_lo, exec_lo, s[s_saved]
  s_lshr_b32 s[s_step], s[s_step], 1
  s_cmp_lg_u32 s[s_step], 0
  s_cbranch_scc1 .Lnext_step

  v_cmpx_eq_u32 0, v[v_id]
  global_store_b32 v[v_zero], v[v_sum], s[s_out:s_out+1]
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel reduce
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_x 1
  .amdhsa_kernarg_size 20
  .amdhsa_group_segment_fixed_size 512
  .amdhsa_wavefront_size32 1
  .amdhsa_next_free_vgpr 7
  .amdhsa_next_free_sgpr 16
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: reduce
    .symbol: reduce.kd
    .kernarg_segment_size: 20
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 512
    .private_segment_fixed_size: 0
    .wavefront_size: 32
    .vgpr_count: 7
    .sgpr_count: 18
    .max_flat_workgroup_size: 128
    .reqd_workgroup_size: [128, 1, 1]
    .args:
      - {.name: in, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: out, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: n, .offset: 16, .size: 4, .value_kind: by_value}
...
.end_amdgpu_metadata
