// For each column, sums the products with its right neighbour over all rows, and writes the positive
// sums in reverse order. A workgroup takes 256 columns. Rows are loaded straight to LDS, into two
// stages in turn. The input needs one row more than `rows`, since the last trip fetches ahead.
.amdgcn_target "amdgcn-amd-amdhsa--gfx950"

.set stage_bytes, 1024

.set s_args, 0                        // 2
.set s_group, 2
.set s_in, 4                          // 4, a buffer resource
.set s_out, 8                         // 2
.set s_rows, 10
.set s_pitch, 11
.set s_stage, 12
.set s_wave, 13
.set s_tmp, 14
.set s_saved, 16                      // 2

.set v_id, 0
.set v_column, 1
.set v_own, 2
.set v_right, 3
.set v_a, 4
.set v_b, 5
.set v_sum, 6

.macro fetch_row
  s_add_u32 m0, s[s_wave], s[s_stage]
  s_xor_b32 s[s_stage], s[s_stage], stage_bytes
  buffer_load_dword v[v_column], s[s_in:s_in+3], 0 offen lds
  s_add_u32 s[s_in], s[s_in], s[s_pitch]
  s_addc_u32 s[s_in+1], s[s_in+1], 0
.endm

.text
.globl stream
.p2align 8
.type stream,@function
stream:
  s_load_dwordx2 s[s_in:s_in+1], s[s_args:s_args+1], 0
  s_load_dwordx4 s[s_out:s_out+3], s[s_args:s_args+1], 8
  v_lshlrev_b32 v[v_column], 2, v[v_id]
  v_mov_b32 v[v_own], v[v_column]
  v_add_u32 v[v_right], 4, v[v_column]
  v_and_b32 v[v_right], stage_bytes-1, v[v_right]
  v_readfirstlane_b32 s[s_wave], v[v_column]
  v_mov_b32 v[v_sum], 0
  s_mov_b32 s[s_stage], 0
  s_mov_b32 s[s_in+2], -1
  s_mov_b32 s[s_in+3], 0x27000
  s_lshl_b32 s[s_tmp], s[s_group], 10
  s_waitcnt lgkmcnt(0)                // the arguments
  s_add_u32 s[s_in], s[s_in], s[s_tmp]
  s_addc_u32 s[s_in+1], s[s_in+1], 0  // the group's columns
  s_add_u32 s[s_out], s[s_out], s[s_tmp]
  s_addc_u32 s[s_out+1], s[s_out+1], 0
  fetch_row

.Lnext_row:
  fetch_row
  s_waitcnt vmcnt(1)
  s_barrier                           // the older stage is full
  ds_read_b32 v[v_a], v[v_own]
  ds_read_b32 v[v_b], v[v_right]
  v_xor_b32 v[v_own], stage_bytes, v[v_own]
  v_xor_b32 v[v_right], stage_bytes, v[v_right]
  s_waitcnt lgkmcnt(0)                // both words
  s_barrier                           // it may be filled again
  v_fmac_f32 v[v_sum], v[v_a], v[v_b]
  s_sub_u32 s[s_rows], s[s_rows], 1
  s_cmp_lg_u32 s[s_rows], 0
  s_cbranch_scc1 .Lnext_row

  s_waitcnt vmcnt(0)                  // the last fetch
  ds_write_b32 v[v_column], v[v_sum]
  v_xor_b32 v[v_own], stage_bytes-4, v[v_column]
  s_waitcnt lgkmcnt(0)                // the sum
  s_barrier                           // all sums are there
  ds_read_b32 v[v_a], v[v_own]
  s_waitcnt lgkmcnt(0)                // the reversed sum
  v_cmp_lt_f32 vcc, 0, v[v_a]
  s_and_saveexec_b64 s[s_saved:s_saved+1], vcc
  s_cbranch_execz .Ldone
  global_store_dword v[v_column], v[v_a], s[s_out:s_out+1]
.Ldone:
  s_endpgm

.rodata
.p2align 6
.amdhsa_kernel stream
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_x 1
  .amdhsa_kernarg_size 24
  .amdhsa_group_segment_fixed_size 2048
  .amdhsa_next_free_vgpr 7
  .amdhsa_next_free_sgpr 18
  .amdhsa_accum_offset 8
.end_amdhsa_kernel

.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: stream
    .symbol: stream.kd
    .kernarg_segment_size: 24
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 2048
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .vgpr_count: 7
    .sgpr_count: 24
    .max_flat_workgroup_size: 256
    .reqd_workgroup_size: [256, 1, 1]
    .args:
      - {.name: in, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: out, .offset: 8, .size: 8, .value_kind: global_buffer, .address_space: global}
      - {.name: rows, .offset: 16, .size: 4, .value_kind: by_value}
      - {.name: pitch, .offset: 20, .size: 4, .value_kind: by_value}
...
.end_amdgpu_metadata
